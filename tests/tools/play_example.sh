#!/usr/bin/env bash
# Wins the example game, in real time. Running to the right is enough, if all four mechanics do their part.
# shellcheck source=tests/tools/window.sh
source "$(dirname "$0")/window.sh"

start 'Fetch the coin'
xdotool keydown Right
await 'You have the coin'
screenshot example
