#!/usr/bin/env bash
# Builds the wasm package into pkg/, or into the folder given. The same source gives the same bytes in any checkout.
source "$(dirname "$0")/toolchain.sh"
need_rust
out=${1:-pkg}

# Flags in the environment replace those of .cargo/config.toml, so simd128 is repeated.
cargo fetch --quiet --locked
std=/rustc/$(rustc -vV | sed -n 's/^commit-hash: //p')
flags=(
  -Ctarget-feature=+simd128
  # V8 compiles a function on its first call. Large ones are kept out of their callers, here and in wasm-opt below,
  # so that a first verdict compiles little that it does not run.
  -Cllvm-args=-inline-max-stacksize=48
  "--remap-path-prefix=$(pwd -P)=/src"
  "--remap-path-prefix=$(rustc --print sysroot)/lib/rustlib/src/rust=$std"
)
for sources in "$cargo_home"/registry/src/*; do flags+=("--remap-path-prefix=$sources=/deps"); done
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
  cargo build --quiet --locked --release --lib --target wasm32-unknown-unknown --target-dir target

# The reset function gives a fresh instance after a trap. wasm-pack cannot ask for it.
wasm-bindgen --target web --experimental-reset-state-function --out-dir "$out" \
  target/wasm32-unknown-unknown/release/undo_guard.wasm
# In the order of their names, copies of one generic function lie together and compress better.
wasm-opt -O3 --one-caller-inline-max-function-size=100 --reorder-functions-by-name --strip-producers \
  --enable-simd --enable-bulk-memory --enable-nontrapping-float-to-int \
  "$out/undo_guard_bg.wasm" -o "$out/undo_guard_bg.wasm"
