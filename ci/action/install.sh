#!/usr/bin/env bash
# Builds the studygate that this Action came with, and puts it on the job's PATH.
set -euo pipefail
if command -v studygate >/dev/null; then exit 0; fi

source_folder=$(dirname "$0")/../..
"$source_folder/ci/install-packages.sh"
make -s -C "$source_folder" -j "$(nproc)" BUILD="$RUNNER_TEMP/studygate" CFLAGS=-O1
echo "$RUNNER_TEMP/studygate" >>"$GITHUB_PATH"
