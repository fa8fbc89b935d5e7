#!/bin/sh
# actionlint reads an Action's definition through a workflow that uses it by a local path.
set -eu
if ! command -v actionlint >/dev/null; then
    echo "skipped: actionlint is not on PATH"
    exit 77
fi
git init -q
mkdir -p .github/workflows
cp -R "$ROOT/ci/action" action
cp "$ROOT/ci/example-workflow.yml" .github/workflows/example.yml
sed 's|OWNER/studygate/ci/action@COMMIT|./action|' "$ROOT/ci/example-workflow.yml" >.github/workflows/local.yml
# It does not look inside a composite Action's steps, so they are also checked as a job's.
{
    printf 'on:\n  workflow_call:\n    inputs:\n'
    sed -nE '/^inputs:/,/^runs:/s/^  ([a-z0-9-]+):$/      \1: {type: string}/p' action/action.yml
    printf 'jobs:\n  steps-of-the-action:\n    runs-on: ubuntu-24.04\n'
    sed -n '/^  steps:/,$s/^/  /p' action/action.yml
} >.github/workflows/steps.yml
actionlint

sed -i 's/^\( *\)scope:/\1scoop:/' .github/workflows/local.yml
actionlint | grep -q 'input "scoop" is not defined'
