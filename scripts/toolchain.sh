# Sourced by the other scripts. Each need_* function takes the machine's own tool if it is the right one, and
# otherwise fetches it into a cache outside the checkout. Nothing is installed system-wide.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

RUST=1.96.0
WASM_PACK=0.14.0
BINARYEN=121
PNPM=10.33.0

cache=${UNDO_GUARD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/dsh-undo-guard}
cargo_home=${CARGO_HOME:-$HOME/.cargo}
# Cargo's own folder has to be on PATH. If it is absent, cargo looks there first and finds rustup's clippy.
export PATH=$cache/tools/bin:$cache/host-tools/bin:$cache/toolchain/bin:$PATH:$cache/test-tools/bin:$cargo_home/bin

has() { command -v "$1" >/dev/null; }
prints() { [[ $("${@:2}" 2>/dev/null) == *"$1"* ]]; }
step() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS" >&2; }
fail() { echo "$*" >&2; exit 1; }

# from_conda ENVIRONMENT PACKAGE...
from_conda() {
  local verb=create
  [ ! -d "$cache/$1/conda-meta" ] || verb=install
  step "Fetching ${*:2}"
  micromamba "$verb" -y -q -p "$cache/$1" --override-channels -c conda-forge "${@:2}" >&2
  hash -r
}

from_npm() {
  step "Fetching $*"
  npm install --global --silent --prefix "$cache/tools" "$@" >&2
  hash -r
}

from_cargo() {
  step "Building $1"
  cargo install --quiet --locked --root "$cache/tools" --debug --config profile.dev.debug=false "$@"
  hash -r
}

need_node() {
  if node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)'; then return; fi
  if has micromamba; then from_conda host-tools nodejs=24; else from_npm node@24; fi
}

# What DSH itself needs. tests/support/dsh/install.js fetches DSH.
need_host() {
  need_node
  has git || fail 'Install git, then run this again.'
  prints "$PNPM" pnpm --version || from_npm "pnpm@$PNPM"
  # Without bubblewrap DSH falls back on Landlock, which is enough for the demo.
  if lacks_bubblewrap && has micromamba; then from_conda host-tools bubblewrap; fi
}

lacks_bubblewrap() { [ "$(uname)" = Linux ] && ! has bwrap; }

need_rust() {
  if prints " $RUST " rustc --version && [ -d "$(rustc --print sysroot)/lib/rustlib/wasm32-unknown-unknown" ]; then
    :
  elif has micromamba; then
    from_conda toolchain "rust=$RUST" "rust-std-wasm32-unknown-unknown=$RUST" "wasm-pack=$WASM_PACK" "binaryen=$BINARYEN"
  elif has rustup; then
    rustup toolchain install "$RUST" --profile minimal -c clippy -c rustfmt -t wasm32-unknown-unknown
    export RUSTUP_TOOLCHAIN=$RUST
  else
    fail 'Install rustup or micromamba, then run this again.'
  fi
  prints "version $BINARYEN" wasm-opt --version || from_npm "binaryen@$BINARYEN.0.0"

  local bindgen
  bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/.*"\(.*\)"/\1/p;}' Cargo.lock)
  prints "$bindgen" wasm-bindgen --version ||
    from_cargo wasm-bindgen-cli --version "$bindgen" --bin wasm-bindgen --bin wasm-bindgen-test-runner
}

need_wasm_pack() {
  prints "$WASM_PACK" wasm-pack --version || from_cargo wasm-pack --version "$WASM_PACK"
}

need_node_modules() {
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --silent --include=dev
}

# The confinement tests run real projects' test suites with these.
need_project_tools() {
  if has go && has uv && has pytest; then return; fi
  has micromamba || fail 'Install go, uv and pytest, or micromamba, then run this again.'
  from_conda test-tools go-nocgo uv pytest
}

# Puts a `chromium` on PATH for the playground's tests.
need_chromium() {
  if has chromium; then return; fi
  step 'Fetching Chromium'
  local browser libraries=
  if grep -qs '^ID=debian' /etc/os-release; then
    unpack_debian chromium "$cache/chromium"
    browser=$cache/chromium/usr/lib/chromium/chromium
    libraries=$(find "$cache/chromium" -name 'lib*.so*' -exec dirname {} + | sort -u | paste -sd: -)
  else
    export PLAYWRIGHT_BROWSERS_PATH=$cache/chromium
    npx playwright-core install --no-shell chromium
    browser=$(node -p 'require("playwright-core").chromium.executablePath()')
  fi
  mkdir -p "$cache/tools/bin"
  printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' "$libraries" "$browser" >"$cache/tools/bin/chromium"
  chmod +x "$cache/tools/bin/chromium"
}

# unpack_debian PACKAGE DIR: unpacks a package, and what the machine lacks for it, without root.
unpack_debian() {
  local state=$2/apt deb
  local apt=(apt-get -qq -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o Debug::NoLocking=1)
  mkdir -p "$state/lists/partial" "$state/archives/partial"
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends "$1"
  for deb in "$state"/archives/*.deb; do dpkg-deb --extract "$deb" "$2"; done
  rm -rf "$state"
}
