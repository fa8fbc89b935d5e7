#!/usr/bin/env bash
# Any number of threads gives the same bytes. `make test-threads` runs this under ThreadSanitizer.
set -euo pipefail
export TSAN_OPTIONS="exitcode=99 halt_on_error=1"
for copy in $(seq 8); do
    mkdir "project$copy"
    cp -R "$ROOT"/studies/* "$ROOT"/tests/data/*.yaml "project$copy"
    echo "{format: 1, thresholds: {min: 1.1${copy}x}}" >"project$copy/studygate.yaml"
    echo 'format: [' >"project$copy/broken.yaml"
done
echo 'format: 2' >project5/studygate.yaml

for command in check 'check --format json' 'check --format github' index; do
    for jobs in 1 7; do
        status=0
        # shellcheck disable=SC2086 # the command's words
        studygate $command --jobs $jobs . >"out$jobs" 2>&1 || status=$?
        [ "$status" = 2 ] || { tail -60 "out$jobs" && exit 1; }
    done
    cmp out1 out7
    grep -q openfold3 out7
done
