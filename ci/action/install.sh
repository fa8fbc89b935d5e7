#!/usr/bin/env bash
# Puts a studygate on the job's PATH: the archive that the workflow names, else one that is there
# already, else one built from the source that this Action came with.
set -euo pipefail
archive=${STUDYGATE_ARCHIVE:-}
sha256=${STUDYGATE_ARCHIVE_SHA256:-}

give_up() {
    echo "::error title=studygate::$1"
    exit 2
}

unpack() {
    local folder actual
    [ -n "$archive" ] || give_up "archive-sha256 needs an archive"
    [[ $sha256 =~ ^[0-9a-fA-F]{64}$ ]] || give_up "archive-sha256 must be the 64 digits that sha256sum prints for the archive"
    folder=$(mktemp -d "$RUNNER_TEMP/studygate.XXXXXX")
    curl --fail --silent --show-error --location --retry 3 --output "$folder/archive" --url "$archive" ||
        give_up "the archive cannot be downloaded"
    actual=$(sha256sum <"$folder/archive")
    [ "${actual%% *}" = "${sha256,,}" ] || give_up "the archive's SHA-256 is ${actual%% *}, and archive-sha256 is $sha256"
    tar -xzf "$folder/archive" -C "$folder" --strip-components=1 || give_up "the archive is not a .tar.gz file"
    "$folder/bin/studygate" --version || give_up "the archive has no bin/studygate that runs on this $(uname -m) machine"
    echo "$folder/bin" >>"$GITHUB_PATH"
}

build() {
    local source_folder
    source_folder=$(dirname "$0")/../..
    "$source_folder/ci/install-packages.sh"
    make -s -C "$source_folder" -j "$(nproc)" BUILD="$RUNNER_TEMP/studygate" CFLAGS=-O1
    echo "$RUNNER_TEMP/studygate" >>"$GITHUB_PATH"
}

if [ -n "$archive$sha256" ]; then
    unpack
elif ! command -v studygate >/dev/null; then
    build
fi
