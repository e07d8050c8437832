#!/usr/bin/env bash
source "$(dirname "$0")/toolchain.sh"
need_host
exec node scripts/demo/main.js
