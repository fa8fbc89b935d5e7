#!/usr/bin/env bash
# Runs the unit tests, the command-line cases and the scripts (see docs/development.md).
# usage: [JOBS=N] tests/run.sh [--refresh] BUILD [WORD]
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
unset GITHUB_STEP_SUMMARY NO_COLOR CC CFLAGS
most_at_once=${JOBS:-$(nproc)}
names=()

# Each line of a case's `cmd` is one command. Lines that it writes to stderr start with "! ".
transcript() {
    while IFS= read -r line; do
        case $line in
        '' | '#'*) printf '%s\n' "$line" && continue ;;
        esac
        printf '$ %s\n' "$line"
        eval "$line" </dev/null 2>"$own.stderr"
        status=$?
        sed -e 's/^/! /' -e 's/^! $/!/' "$own.stderr"
        [ "$status" = 0 ] || echo "[exit $status]"
    done <cmd
}

run_case() {
    cp -R "$1/." . || return
    (transcript) >"$own.actual"
    if $refresh; then cp "$own.actual" "$1/expected"; fi
    diff -au "$1/expected" "$own.actual"
}

# Starts one test in an empty folder, $own, as soon as a processor is free.
start() {
    local own=$scratch/$1
    [[ $1 == *"$only"* ]] || return 0
    names+=("$1")
    shift
    mkdir -p "$own"
    while [ "$(jobs -rp | wc -l)" -ge "$most_at_once" ]; do wait -n; done
    {
        # Bash has a background job ignore Ctrl-C, and the tests of interrupts need it.
        trap - INT QUIT
        SECONDS=0
        (cd "$own" && "$@") >"$own.log" 2>&1
        echo "$? $SECONDS" >"$own.status"
    } &
}

# The scripts take longest, so they start first.
shopt -s nullglob
if ! $refresh; then
    for script in "$ROOT"/tests/scripts/test_*; do
        start "scripts/$(basename "$script")" "$script"
    done
    for source in "$ROOT"/tests/unit/test_*.c; do
        program=unit/$(basename "$source" .c)
        start "$program" "$BUILD/$program"
    done
fi
for folder in "$ROOT"/tests/cli/*/; do
    start "cli/$(basename "$folder")" run_case "$folder"
done
wait

# Status 77 means skipped.
passed=0 failed=0 skipped=0
for name in "${names[@]}"; do
    read -r status seconds <"$scratch/$name.status" || status=1 seconds=0
    case $status in
    0) passed=$((passed + 1)) ;;
    77) skipped=$((skipped + 1)) ;;
    *) failed=$((failed + 1)) ;;
    esac
    if [ "$status" = 0 ] || [ "$status" = 77 ]; then
        sed -nE "s,^(skipped|note): ,\1: $name: ,p" "$scratch/$name.log"
    else
        echo "FAILED: $name"
        cat "$scratch/$name.log"
    fi
    [ "$seconds" -lt "${SLOW_SECONDS:-20}" ] || echo "slow: $name: $seconds s"
done
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" = 0 ] && [ $((passed + skipped)) -gt 0 ]
