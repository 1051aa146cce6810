#!/usr/bin/env bash
# Tries the testbed's controls: time, the mouse, reports and reloading.
# shellcheck source=tests/tools/window.sh
source "$(dirname "$0")/window.sh"

# One unit is 40 pixels, and the crate is at pixel (400, 340).
write_scene() {
  cat >room.json <<JSON
{"version": 1, "title": "$1", "view": [[-8.5, -9], [16, 9]], "play": {"player": "hero"}, "bodies": [
  {"type": "static", "position": [0, -0.5], "shapes": [{"box": [40, 1]}]},
  {"name": "crate", "position": [-6, 0.5], "shapes": [{"box": [1, 1]}]},
  {"name": "hero", "position": [3, 0.5], "shapes": [{"box": [1, 1]}], "character": {}}]}
JSON
}

# Saves a report, and prints what `ledge run` finds in it.
report() {
  rm -f ./*.ledge
  xdotool key b
  steps 1
  "$program" run room-step*.ledge --steps 0 >summary
}

write_scene 'Room %s ##1'
status=0
env -u DISPLAY -u WAYLAND_DISPLAY -u SDL_VIDEODRIVER "$program" play room.json 2>said || status=$?
title=$(<said)
[[ $status == 2 && $title == *"no display"*--svg* ]] || fail "without a display, it did not point to --svg"

open room.json
[[ $title == 'Ledge: Room %s ##1,'* ]] || fail "the title is not the scene's"
xdotool keydown Right
steps 20
x_then=$x
steps 10
((x > x_then)) || fail "the hero did not run"
xdotool keyup Right key --repeat 10 comma
await 'step 20,'
((x == x_then)) || fail "rewinding did not bring the hero back"

xdotool key r
await 'step 0,'
xdotool mousemove 400 340 mousedown 1 mousemove 400 140
steps 60
report
grep -q 'crate is at (-[0-9.]*, 5\.[45]' summary || fail "the crate was not dragged up: $(<summary)"
xdotool mouseup 1

# Panning 200 pixels to the right moves the crate there, and zooming about it keeps it there.
xdotool key r
await 'step 0,'
xdotool mousemove 500 100 mousedown 1 mousemove 700 100 mouseup 1 mousemove 600 340 click --repeat 5 --delay 0 4
xdotool mousedown 1 mousemove 600 140
steps 60
report
grep -q 'crate is at (-[0-9.]*, \(2\.9\|3\.0\)' summary || fail "panning or zooming went wrong: $(<summary)"
xdotool mouseup 1

echo '{"version": 1, "bodies": [{"shape": []}]}' >room.json
steps 2
screenshot bad-file
write_scene Reloaded
await 'Reloaded, paused at step 0,'

xdotool key p
await 'Reloaded$'
xdotool keydown Escape
wait "$process"
process=''
