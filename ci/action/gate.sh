#!/usr/bin/env bash
# Runs `studygate gate` with the Action's inputs, which are described in action.yml.
set -euo pipefail
base=${STUDYGATE_BASE:-}
options=(--format github
    --scope="${STUDYGATE_SCOPE:-touched}" --description="${STUDYGATE_DESCRIPTION:-results}"
    --stale="${STUDYGATE_STALE:-strict}" --lint="${STUDYGATE_LINT:-changed}")
if [ -n "$base" ]; then options+=(--base="$base"); fi

if [[ ${GITHUB_EVENT_NAME:-} =~ ^pull_request(_target)?$ ]]; then
    if [ -z "$base" ]; then
        echo "::error title=no-base::a pull request needs a base commit: leave the input base out"
        exit 2
    fi
    options+=(--event="${GITHUB_EVENT_PATH:-}")
fi

# Annotations name files from the top. Where git fails, here or below, studygate gives the cause.
cd "$(git rev-parse --show-toplevel 2>/dev/null || pwd)"

# A partial clone lacks the old files, and git fetches those that it compares. A trial merge is
# compared with its first parent.
if [ -n "$base" ] && git config --get-regexp '^remote\..*\.promisor$' >/dev/null; then
    for range in "$base...HEAD" "HEAD^1..HEAD"; do
        GIT_TERMINAL_PROMPT=0 git diff --shortstat --no-renames --end-of-options "$range" -- >/dev/null 2>&1 || true
    done
fi

exec studygate gate "${options[@]}"
