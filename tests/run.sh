#!/usr/bin/env bash
# Runs the unit tests, the command-line cases and the scripts (see docs/development.md).
# usage: [JOBS=N] tests/run.sh [--refresh] BUILD [WORD...]
set -u
refresh=false
if [ "$1" = --refresh ]; then
    refresh=true
    shift
fi
ROOT=$(cd "$(dirname "$0")/.." && pwd)
BUILD=$(cd "$1" && pwd)
shift
words=$(IFS='|' && echo "$*")
SHARED=$ROOT/../shared
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
export ROOT BUILD SHARED PATH="$BUILD:$PATH" LC_ALL=C.UTF-8 PYTHONDONTWRITEBYTECODE=1
# GLib's slice allocator would hide leaks.
export G_SLICE=always-malloc G_DEBUG=fatal-warnings
export LSAN_OPTIONS="suppressions='$ROOT/tests/scripts/libgit2.lsan':print_suppressions=0"
export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid
unset GITHUB_STEP_SUMMARY NO_COLOR CC CFLAGS LDFLAGS
most_at_once=${JOBS:-$(nproc)}
names=()

# Each line of a case's `cmd` is one command. Lines that it writes to stderr start with "! ".
transcript() {
    set -o pipefail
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

# A crash or a sanitizer's report fails the test, whatever the test makes of the exit code.
watched() {
    local status log=$own.crash options
    options="exitcode=99:log_path='$log':handle_abort=1:handle_sigill=1:handle_sigtrap=1"
    export ASAN_OPTIONS=$options UBSAN_OPTIONS=$options TSAN_OPTIONS=$options:halt_on_error=1
    [[ $BUILD == *san ]] || export LD_PRELOAD=$BUILD/crash_watch.so CRASH_LOG=$log
    "$@"
    status=$?
    grep -h '' "$log"* </dev/null && return 1
    return "$status"
}

# Starts one test in an empty folder, $own, as soon as a processor is free.
start() {
    local own=$scratch/$1
    [[ $1 =~ ${words:-.} ]] || return 0
    names+=("$1")
    shift
    mkdir -p "$own"
    while [ "$(jobs -rp | wc -l)" -ge "$most_at_once" ]; do wait -n; done
    {
        # Bash has a background job ignore Ctrl-C, and the tests of interrupts need it.
        trap - INT QUIT
        TIMEFORMAT='%3U + %3S'
        { time { (cd "$own" && watched "$@") >"$own.log" 2>&1; }; } 2>"$own.time"
        echo "$? $(sed 's/\.//g; s/[0-9][0-9]*/10#\0/g' "$own.time")" >"$own.status"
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
passed=0 failed=0 skipped=0 total=0
for name in "${names[@]}"; do
    read -r status milliseconds <"$scratch/$name.status" || status=1 milliseconds=0
    total=$((total + milliseconds))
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
    ((milliseconds < ${SLOW_SECONDS:-5} * 1000)) || echo "slow: $name: $((milliseconds / 1000)) processor seconds"
done
echo "$passed passed, $failed failed, $skipped skipped, in $((total / 1000)) processor seconds"
[ "$failed" = 0 ] && [ $((passed + skipped)) -gt 0 ]
