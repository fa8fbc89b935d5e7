#!/bin/sh
# The warnings and the plot: on the studies, and as workloads and claims grow together.
set -eu
build=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Invented figures. Each workload has four rows and one claim, and a third of the claims are wrong.
for workloads in 1000 4000 16000; do
    awk -v count="$workloads" 'BEGIN {
        print "format: 1\nfamily: growth\ntitle: Invented\nrecipe: {summary: None.}"
        print "hardware: {a: {device: A1, software: {S: 1.1}}, b: {device: A1, software: {S: 1.2}}}"
        print "variants: {base: {role: baseline}, new: {role: candidate}}\nrules: [{speedup: t}]"
        print "workloads:"
        for (i = 0; i < count; i++) printf "  w%d: {}\n", i
        print "speed:\n  metrics: {t: {better: lower}}\n  columns: [hardware, workload, variant, t]\n  rows:"
        for (i = 0; i < count; i++)
            printf "  - [a, w%d, base, %.4f]\n  - [a, w%d, new, 1.0000]\n  - [b, w%d, base, 1.0000]\n  - [b, w%d, new, 1.0000]\n",
                i, 1.2 + i / count, i, i, i
        print "analysis: |"
        for (i = 0; i < count; i++)
            printf "  It is %.2fx faster for w%d.\n", 1.2 + i / count + (i % 3 == 0) / 10, i
    }' >"$scratch/$workloads-workloads.yaml"
done
"$build/bench/review" studies/*.yaml "$scratch"/1000-* "$scratch"/4000-* "$scratch"/16000-*
