#!/usr/bin/env bash
# Runs the unit tests, the command-line cases and the scripts (see docs/development.md).
# usage: tests/run.sh [--refresh] BUILD [WORD]
set -u
refresh=false
if [ "$1" = --refresh ]; then
    refresh=true
    shift
fi
ROOT=$(cd "$(dirname "$0")/.." && pwd)
BUILD=$(cd "$1" && pwd)
only=${2:-}
SHARED=$ROOT/../shared
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
export ROOT BUILD SHARED PATH="$BUILD:$PATH" LC_ALL=C.UTF-8 PYTHONDONTWRITEBYTECODE=1
# GLib's slice allocator would hide leaks, and a sanitizer must not pass for "exit 1".
export G_SLICE=always-malloc G_DEBUG=fatal-warnings ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid
unset GITHUB_STEP_SUMMARY NO_COLOR
passed=0 failed=0 skipped=0

# Each line of a case's `cmd` is one command. Lines that it writes to stderr start with "! ".
transcript() {
    while IFS= read -r line; do
        case $line in
        '' | '#'*) printf '%s\n' "$line" && continue ;;
        esac
        printf '$ %s\n' "$line"
        eval "$line" </dev/null 2>"$scratch/stderr"
        status=$?
        sed -e 's/^/! /' -e 's/^! $/!/' "$scratch/stderr"
        [ "$status" = 0 ] || echo "[exit $status]"
    done <cmd
}

run_case() {
    cp -R "$1/." . || return
    (transcript) >"$scratch/actual"
    if $refresh; then cp "$scratch/actual" "$1/expected"; fi
    diff -au "$1/expected" "$scratch/actual"
}

# Runs one test in an empty folder. Status 77 means skipped.
run_test() {
    local name=$1 status
    shift
    [[ $name == *"$only"* ]] || return 0
    mkdir -p "$scratch/$name"
    (cd "$scratch/$name" && "$@") >"$scratch/log" 2>&1
    status=$?
    case $status in
    0) passed=$((passed + 1)) ;;
    77) skipped=$((skipped + 1)) ;;
    *) failed=$((failed + 1)) ;;
    esac
    if [ "$status" = 0 ] || [ "$status" = 77 ]; then
        sed -nE "s,^(skipped|note): ,\1: $name: ,p" "$scratch/log"
    else
        echo "FAILED: $name"
        cat "$scratch/log"
    fi
}

shopt -s nullglob
for folder in "$ROOT"/tests/cli/*/; do
    run_test "cli/$(basename "$folder")" run_case "$folder"
done
if ! $refresh; then
    for source in "$ROOT"/tests/unit/test_*.c; do
        program=unit/$(basename "$source" .c)
        run_test "$program" "$BUILD/$program"
    done
    for script in "$ROOT"/tests/scripts/test_*; do
        run_test "scripts/$(basename "$script")" "$script"
    done
fi
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" = 0 ] && [ $((passed + skipped)) -gt 0 ]
