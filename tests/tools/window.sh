# shellcheck shell=bash
# Sourced by the scripts that drive a program with real key presses and clicks, in a display of their own.
# They take the program as their argument, and read the window's title to see what happened.
set -euo pipefail

if [[ ${LEDGE_OWN_DISPLAY:-} != yes ]]; then
  LEDGE_OWN_DISPLAY=yes SDL_VIDEODRIVER=x11 exec xvfb-run --auto-servernum --server-args='-screen 0 1280x720x24' "$0" "$@"
fi

program=$(realpath "$1")
folder=$(mktemp -d)
cd "$folder"
process=''
trap '[[ -z $process ]] || kill "$process"; wait; rm -rf "$folder"' EXIT

fail() {
  echo "FAILED: $* (the title is: $title)" >&2
  exit 1
}

# Waits until the title matches a regular expression. While paused, it gives $step, and $x and $y in centimetres.
await() {
  local deadline=$((SECONDS + 60))
  until title=$(xdotool getwindowname "$window") && [[ $title =~ $1 ]]; do
    kill -0 "$process" || fail "the program ended"
    ((SECONDS < deadline)) || fail "the title never matched $1"
    sleep 0.01
  done
  if [[ $title =~ step\ ([0-9]+),\ player\ at\ (-?)([0-9]+)\.([0-9]+)\ (-?)([0-9]+)\.([0-9]+) ]]; then
    local part=("${BASH_REMATCH[@]}")
    # shellcheck disable=SC2034
    step=${part[1]} x=$((${part[2]}10#${part[3]}${part[4]})) y=$((${part[5]}10#${part[6]}${part[7]}))
  fi
}

# Starts the program with the arguments after the first, which its window's title must match.
start() {
  title=''
  "$program" "${@:2}" &
  process=$!
  # A search fails while SDL swaps its first window for one that it can render to.
  until window=$(xdotool search --onlyvisible --name "$1" 2>/dev/null); do
    kill -0 "$process" || fail "the program ended"
    ((SECONDS < 60)) || fail "no window opened"
    sleep 0.1
  done
  xdotool mousemove 400 300 windowfocus --sync "$window"
}

# Opens a scene in the testbed, paused at its start.
open() {
  start '^Ledge: ' play "$1"
  xdotool key p r
  await 'paused at step 0\b'
}

# Takes that many steps, with whatever keys are held.
steps() {
  xdotool key --delay 0 --repeat "$1" period
  await "paused at step $((step + $1))\\b"
}

# With LEDGE_SCREENSHOTS set to a folder, keeps a picture of the window there. That needs ImageMagick.
screenshot() {
  if [[ -n ${LEDGE_SCREENSHOTS:-} ]]; then sleep 1 && import -window "$window" "$LEDGE_SCREENSHOTS/$1.png"; fi
}
