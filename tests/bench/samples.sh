#!/usr/bin/env bash
# Two sides of 1,000,000 samples: each stage alone, and then all of `check`.
# usage: tests/bench/samples.sh BUILD
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$1/bench/samples" "$scratch/slow.json" "$scratch/fast.json"
cat >"$scratch/study.yaml" <<'END'
format: 1
family: example
title: A million samples a side
recipe: {summary: Invented figures.}
hardware: {cpu: {device: CPU}}
variants: {slow: {role: baseline}, fast: {role: candidate}}
speed:
  metrics: {time: {better: lower}}
  rows:
    - {variant: slow, time: {file: slow.json, pointer: /times}}
    - {variant: fast, time: {file: fast.json, pointer: /times}}
rules: [{speedup: time}]
waive: {quality: Speed alone., determinism: Speed alone.}
END
TIMEFORMAT='check on them, with digests: %2R s'
time "$1/studygate" check --require ship "$scratch/study.yaml" >/dev/null 2>&1
