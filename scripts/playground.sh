#!/usr/bin/env bash
source "$(dirname "$0")/toolchain.sh"
need_node_modules
exec node playground/serve.js "$@"
