#!/bin/sh
# Compares `scan` with ml_dtypes, and reads files that the safetensors package wrote.
# usage: [PYTHON=python] tests/oracle/run.sh BUILD
set -eu
here=$(dirname "$0")
python=${PYTHON:-python3}
"$python" -c 'import ml_dtypes, numpy, safetensors' 2>/dev/null || {
    echo "$python lacks a package: install numpy, ml_dtypes and safetensors, or set PYTHON" >&2
    exit 2
}
# shellcheck disable=SC2046,SC2086 # flags are lists of words
"${CC:-cc}" ${CFLAGS:-} -I"$here/../../src" $(pkg-config --cflags glib-2.0) -o "$1/oracle-round" \
    "$here/round.c" "$1/libstudygate.a"
"$python" -B "$here/compare.py" "$1/studygate" "$1/oracle-round"
