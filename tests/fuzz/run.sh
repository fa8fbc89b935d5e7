#!/bin/sh
# Runs each fuzz target for FUZZ_SECONDS, from the seeds that tests/fuzz/NAME.seeds lists.
# usage: tests/fuzz/run.sh BUILD [WORD]
set -eu
# g_error ends in SIGTRAP, for which libFuzzer would not save the input.
export G_SLICE=always-malloc G_DEBUG=fatal-warnings ASAN_OPTIONS=handle_sigtrap=1
for source in tests/fuzz/fuzz_*"${2:-}"*.c; do
    name=$(basename "$source" .c)
    corpus=$1/corpus/$name
    mkdir -p "$corpus"
    while read -r pattern; do
        for seed in $pattern; do
            cp "$seed" "$corpus/$(echo "$seed" | tr / _)"
        done
    done <"tests/fuzz/$name.seeds"
    "$1/fuzzers/$name" -max_total_time="${FUZZ_SECONDS:-600}" -timeout=10 -max_len=16384 \
        -artifact_prefix="$1/" -print_final_stats=1 -verbosity=0 "$corpus"
done
