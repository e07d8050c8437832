#!/usr/bin/env bash
# Usage: npm test [-- PART...]    Runs the named parts, or all of them: lint, pkg, native, wasm, js.
source "$(dirname "$0")/toolchain.sh"

test_lint() {
  need_node
  need_node_modules
  npx biome check --error-on-warnings
  npx tsc
  need_rust
  cargo fmt --check
  cargo clippy --quiet --locked --all-targets -- -D warnings
  cargo clippy --quiet --locked --all-targets --target wasm32-unknown-unknown -- -D warnings
  cargo fmt --check --manifest-path fuzz/Cargo.toml
  cargo clippy --quiet --locked --no-default-features --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
}

test_pkg() {
  rm -rf target/pkg
  bash scripts/build.sh target/pkg
  if [ "$(uname -sm)" = 'Linux x86_64' ]; then
    diff -rq pkg target/pkg || fail 'pkg/ is not what the source builds. Run `npm run build` and commit it.'
  else
    echo 'Built, but not compared: pkg/ is built on Linux x86-64, and other hosts name symbols differently.'
  fi
}

test_native() {
  need_rust
  cargo test --quiet --locked
}

test_wasm() {
  need_node
  need_rust
  need_wasm_pack
  mkdir -p target
  wasm-pack test --mode no-install --node . --locked 2>&1 | tee target/wasm-tests.log | grep -v ' \.\.\. ok$'
  # wasm-pack ignores plain #[test] functions, and passes with none run.
  grep -qE '^test result: ok\. [1-9]' target/wasm-tests.log || fail 'No test ran in wasm.'
}

test_js() {
  need_host
  if lacks_bubblewrap; then fail 'Install bubblewrap (apt install bubblewrap) or micromamba, then run this again.'; fi
  need_rust
  need_node_modules
  need_project_tools
  need_chromium
  node --test --test-concurrency=2 --test-reporter=spec 'tests/**/*.test.js'
}

[ $# -gt 0 ] || set -- lint pkg native wasm js
for part; do
  has "test_$part" || fail "There is no part \"$part\". The parts are: lint, pkg, native, wasm, js."
  step "$part"
  "test_$part"
done
step 'All passed'
