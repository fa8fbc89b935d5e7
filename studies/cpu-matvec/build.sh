#!/bin/sh
# Makes one build of one variant for `studygate measure`, as build/VARIANT-BUILD.
set -eu
cd "$(dirname "$0")"
case $STUDYGATE_BUILD in
1) set -- -ffp-contract=fast -march=native ;;
*) set -- -ffp-contract=off ;;
esac
mkdir -p build
"${CC:-cc}" -O3 "$@" -o "build/$STUDYGATE_VARIANT-$STUDYGATE_BUILD" matvec.c -lm
