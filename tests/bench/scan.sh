#!/bin/sh
# Times `scan` on 256 MiB beside the same job in NumPy with ml_dtypes, and beside a plain read.
# usage: [PYTHON=python] tests/bench/scan.sh BUILD [FLAG OF SCAN...]
set -eu
here=$(dirname "$0")
python=${PYTHON:-python3}
"$python" -c 'import ml_dtypes, numpy, safetensors' 2>/dev/null || {
    echo "skipped: scan's peer is missing: install numpy, ml_dtypes and safetensors, or set PYTHON"
    exit 0
}
build=$1
shift
PYTHONPATH=$here/../oracle "$python" -B "$here/scan.py" "$build/studygate" "$@"
