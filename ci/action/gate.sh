#!/usr/bin/env bash
# The Action's checks, for the repository that holds the current folder. Every check runs, and the
# highest exit code is the script's. The settings are described in action.yml.
set -euo pipefail
base=${STUDYGATE_BASE:-}
description=${STUDYGATE_DESCRIPTION:-results}
stale=${STUDYGATE_STALE:-strict}
lint=${STUDYGATE_LINT:-changed}
policy=()
worst=0

give_up() {
    echo "::error title=studygate::$1"
    exit 2
}

gate() {
    local status=0
    studygate "$@" || status=$?
    worst=$((status > worst ? status : worst))
}

is_pull_request() {
    [ "${GITHUB_EVENT_NAME:-}" = pull_request ]
}

check_settings() {
    [[ $description =~ ^(results|template|off)$ ]] || give_up "description must be results, template or off"
    [[ $stale =~ ^(strict|allow-unknown|off)$ ]] || give_up "stale must be strict, allow-unknown or off"
    [[ $lint =~ ^(changed|off)$ ]] || give_up "lint must be changed or off"
    command -v jq >/dev/null || give_up "jq is not installed"
    [ -n "$base" ] || ! is_pull_request || give_up "a pull request needs a base commit"
}

resolve_base() {
    base=$(git rev-parse --quiet --verify --end-of-options "$base^{commit}") ||
        give_up "the base commit is not in this clone: check out with fetch-depth: 0"
    # The event's base can be older than the one that GitHub made the trial merge with.
    if is_pull_request && [ "$(git rev-parse HEAD)" = "${GITHUB_SHA:-}" ] &&
        git rev-parse --quiet --verify HEAD^2 >/dev/null; then
        base=$(git rev-parse HEAD^1)
    fi
}

check_out_base() {
    mkdir "$scratch/base"
    GIT_INDEX_FILE=$scratch/index git read-tree "$base"
    GIT_INDEX_FILE=$scratch/index GIT_LFS_SKIP_SMUDGE=1 git checkout-index --all --prefix="$scratch/base/"
}

take_policy_from_base() {
    if [ ! -e "$scratch/base/studygate.yaml" ]; then
        echo "::warning title=studygate::The base commit has no studygate.yaml, so this change is judged by its own."
        return
    fi
    policy=(--policy "$scratch/base/studygate.yaml")
    if cmp -s studygate.yaml "$scratch/base/studygate.yaml"; then return; fi
    echo "::notice file=studygate.yaml,title=studygate::This change is judged by the base commit's policy. The new one applies once it is merged."
    # Every later pull request will depend on the new policy, so it must at least give an answer.
    studygate check --format github >"$scratch/new-policy.log" 2>&1 || [ $? = 1 ] || {
        cat "$scratch/new-policy.log"
        worst=2
    }
}

# Whether the description of the study as it was would still do.
has_same_results() {
    (cd "$scratch/base" && studygate pr body --root . "${policy[@]}" -- "$1") >"$scratch/body.md" &&
        studygate pr validate "${policy[@]}" --body "$scratch/body.md" --draft --study="$1"
} >/dev/null 2>&1

check_description() {
    local records=() studies=() record
    if [ "$description" = results ]; then
        # What is wrong with a record has been reported, and has failed the gate.
        { studygate check --format json "${policy[@]}" || true; } |
            jq -j '.studies[] | select(.verdict != "invalid") | .path + "\u0000"' >"$scratch/records"
        mapfile -d '' records <"$scratch/records"
    fi
    for record in "${records[@]}"; do
        has_same_results "$record" || studies+=("--study=$record")
    done
    gate pr validate "${policy[@]}" --event "$GITHUB_EVENT_PATH" "${studies[@]}"
}

lint_changed_files() {
    local files
    git diff -z --name-only --diff-filter=d "$base" HEAD -- '*.md' >"$scratch/markdown"
    mapfile -d '' files <"$scratch/markdown"
    [ ${#files[@]} = 0 ] || gate lint --format github -- "${files[@]}"
}

check_settings
top=$(git rev-parse --show-toplevel) || give_up "there is no repository here: run actions/checkout first"
cd "$top"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if [ -n "$base" ]; then
    resolve_base
    check_out_base
    GITHUB_STEP_SUMMARY='' take_policy_from_base
fi

gate check --format github "${policy[@]}"
gate readme --check --format github "${policy[@]}"
case $stale in
strict) gate stale --format github "${policy[@]}" ;;
allow-unknown) gate stale --format github --allow-unknown "${policy[@]}" ;;
esac
if [ "$lint" = changed ] && [ -n "$base" ]; then lint_changed_files; fi
if [ "$description" != off ] && is_pull_request; then check_description; fi
exit "$worst"
