#!/usr/bin/env bash
source "$(dirname "$0")/toolchain.sh"
need_host
need_node_modules
need_chromium
exec node --expose-gc bench/run.js "$@"
