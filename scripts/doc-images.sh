#!/bin/sh
# Redraws the pictures in docs/images that the README and docs/pictures.md show.
# Set QUEENS to the path of a binary to use it, and build nothing.
set -eu

queens() {
    if [ -n "${QUEENS:-}" ]; then
        "$QUEENS" "$@"
    else
        cargo run --quiet --manifest-path "$root/Cargo.toml" -- "$@"
    fi
}

root=$(dirname "$0")/..
images=$root/docs/images
mkdir -p "$images"

queens draw 6 --search --square 44 --delay 400ms -o "$images/search.gif"
queens draw 8 --unique -o "$images/unique-8.svg"
queens show 'b4 d5' --attacks --square 36 -o "$images/attacks.svg"
queens show --size 8 --completions --square 36 -o "$images/completions.svg"
queens show --quiet --square 36 -o "$images/diagram.svg" - <<'BOARD'
. Q . . . . . .
. . . . # # . .
. . . . . # . Q
. . . . Q . . .
Q . . . . . . .
. . # . . . Q .
. . . . . . . .
. . . . Q . . .
BOARD
