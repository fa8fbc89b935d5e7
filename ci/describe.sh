#!/bin/sh
# Prints the man page or a shell's completions. Both come from the binary's own help, so neither can
# fall behind it.
# usage: ci/describe.sh BINARY man|bash|zsh|fish
set -eu
binary=$1
here=$(dirname "$0")

# The commands that a help text lists.
commands() {
    "$binary" help "$@" | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p' | grep -vx help || true
}

for command in $(commands); do
    "$binary" help "$command"
    for subcommand in $(commands "$command"); do
        "$binary" help "$command" "$subcommand"
    done
done | awk -v form="$2" -v version="$("$binary" --version)" -f "$here/describe.awk"
