#!/usr/bin/env bash
# Any number of threads gives the same bytes. `make test-threads` runs this under ThreadSanitizer.
set -euo pipefail
for copy in $(seq 8); do
    mkdir "project$copy"
    cp -R "$ROOT"/studies/* "$ROOT"/tests/data/*.yaml "project$copy"
    echo "{format: 1, thresholds: {min: 1.1${copy}x}}" >"project$copy/studygate.yaml"
    echo 'format: [' >"project$copy/broken.yaml"
done
echo 'format: 2' >project5/studygate.yaml

# usage: same_output STATUS WORD COMMAND...
same_output() {
    local expected=$1 word=$2 jobs status
    shift 2
    for jobs in 1 7; do
        status=0
        studygate "$@" --jobs $jobs >"out$jobs" 2>&1 || status=$?
        [ "$status" = "$expected" ] || { tail -60 "out$jobs" && exit 1; }
    done
    cmp out1 out7
    grep -q "$word" out7
}

for format in text json github; do
    same_output 2 openfold3 check --format $format .
done
same_output 2 openfold3 index .
same_output 2 openfold3 readme --check .

# scan has threads of its own, which share small tensors and split a large one.
PYTHONPATH=$ROOT/docs/examples /usr/bin/python3 - <<'EOF'
import random
from tiny_checkpoint import save
random.seed(1)
save("weights.safetensors", {
    f"layer{index}": ("F16", [rows, 1024], [random.uniform(-1, 1) for _ in range(rows * 1024)])
    for index, rows in enumerate([2048] + [3] * 40)})
EOF
for format in fp8-e4m3 nvfp4; do
    same_output 0 layer40 scan --to $format --format json weights.safetensors
done
