#!/usr/bin/env bash
# Plays the bundled platformer from its start to its flag, a few steps at a time.
# shellcheck source=tests/tools/window.sh
source "$(dirname "$0")/window.sh"

# Takes $1 steps at a time until an arithmetic condition holds.
until_true() {
  local last=$((step + 900))
  until (($2)); do
    ((step < last)) || fail "$2 never held"
    steps "$1"
  done
}

# Runs to a place, in centimetres. The hero covers at most 12 in a step.
run_to() {
  local key=Right way=1 last=$((step + 900))
  if (($1 < x)); then key=Left way=-1; fi
  xdotool keydown $key
  while ((way * ($1 - x) > 0)); do
    ((step < last)) || fail "the hero never reached x = $1"
    steps $((way * ($1 - x) / 12 + 1))
  done
  xdotool keyup $key
}

# Jumps, moves to a place on the way if one is given, and waits to land.
jump() {
  xdotool keydown space
  steps 14
  if (($#)); then run_to "$1"; fi
  steps 45
  xdotool keyup space
}

open platformer
screenshot 1-start
run_to 330
jump 600
run_to 2240 # Over the hill, pushing the crate to the wall.
steps 20
jump 2290
jump 2450
((y > 360)) || fail "the hero did not climb the wall"

run_to 3000
jump
screenshot 2-ledges
jump
jump 3250
((y > 960)) || fail "the hero did not climb the ledges"

run_to 3450
steps 15
xdotool key Down
steps 45
((y < 800 && y > 750)) || fail "the hero did not drop by one ledge"
jump
run_to 4500
screenshot 3-lifts
run_to 5900
until_true 10 'y > 1565'
run_to 6250
steps 40

# The hero is now at about (860, 325) in the window.
xdotool mousemove 1260 313 click 1 mousemove 860 600 click 3
steps 12
screenshot 4-portals
until_true 3 'x > 7300'
steps 30
run_to 7500
await 'finished'
screenshot 5-flag
echo "Reached the flag at step $step."
