#!/usr/bin/env bash
# Plays a level of Tiled's with an option, and sees it reloaded when its tileset is saved.
levels=$(realpath "$(dirname "$0")/../import/levels")
# shellcheck source=tests/tools/window.sh
source "$(dirname "$0")/window.sh"

cp -r "$levels"/. .
start '^Ledge: ' play yard.tmx --player 72,80
xdotool key p r
await 'paused at step 0, player at 72.00 80.00'
steps 20

# The floor's tile now has only its lower half.
sed 's/y="0" width="16" height="16"/y="8" width="16" height="8"/' parts/terrain.tsx >saved && mv saved parts/terrain.tsx
await 'paused at step 0\b'
steps 40
((y > 8700 && y < 8900)) || fail "the player does not stand on the new floor"
