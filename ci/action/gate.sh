#!/usr/bin/env bash
# The Action's checks, for the repository that holds the current folder. Every check runs, and the
# highest exit code is the script's. The settings are described in action.yml.
set -euo pipefail
base=${STUDYGATE_BASE:-}
scope=${STUDYGATE_SCOPE:-touched}
description=${STUDYGATE_DESCRIPTION:-results}
stale=${STUDYGATE_STALE:-strict}
lint=${STUDYGATE_LINT:-changed}
event=${GITHUB_EVENT_NAME:-}
since=()
studies=()
new_policy=false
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
    [ "$event" = pull_request ] || [ "$event" = pull_request_target ]
}

check_settings() {
    [[ $scope =~ ^(touched|all)$ ]] || give_up "scope must be touched or all"
    [[ $description =~ ^(results|template|off)$ ]] || give_up "description must be results, template or off"
    [[ $stale =~ ^(strict|allow-unknown|off)$ ]] || give_up "stale must be strict, allow-unknown or off"
    [[ $lint =~ ^(changed|off)$ ]] || give_up "lint must be changed or off"
    [ -n "$base" ] || ! is_pull_request || give_up "a pull request needs a base commit"
}

enter_repository() {
    local top
    if ! top=$(LC_ALL=C git rev-parse --show-toplevel 2>"$scratch/git.log"); then
        cat "$scratch/git.log"
        grep -q safe.directory "$scratch/git.log" || give_up "there is no repository here: run actions/checkout first"
        give_up "the checkout belongs to another user. If you trust it, add a step that runs: $(grep -o 'git config.*' "$scratch/git.log")"
    fi
    cd "$top"
    if [ "$(git config --type=bool core.sparseCheckout)" = true ]; then
        echo "::notice title=studygate::This checkout is sparse, and only the studies in it are checked. If the policy, evidence or a README seems to be missing, add its folder to sparse-checkout."
    fi
}

# Whether HEAD is the merge that GitHub made to try the pull request.
is_trial_merge() {
    local merged
    merged=$(git rev-parse --quiet --verify HEAD^2) || return
    [ "$merged" = "${STUDYGATE_HEAD:-}" ] || { [ "$event" = pull_request ] && [ "$(git rev-parse HEAD)" = "${GITHUB_SHA:-}" ]; }
}

same_policy() {
    [ "$(git ls-tree "$1" studygate.yaml)" = "$(git ls-tree "$2" studygate.yaml)" ]
}

# Leaves in $base the commit that the change starts from.
resolve_base() {
    local tip
    # The event's base can be older than the one that the trial merge was made with.
    if is_trial_merge; then base=HEAD^1; fi
    tip=$(git rev-parse --quiet --verify --end-of-options "$base^{commit}") ||
        give_up "the base commit is not in this clone: check out with fetch-depth: 0"
    if ! base=$(git merge-base "$tip" HEAD); then
        [ "$(git rev-parse --is-shallow-repository)" = false ] ||
            give_up "this shallow clone has no commit that HEAD and the base share: check out with fetch-depth: 0"
        # Histories that share nothing differ in everything.
        base=$tip scope=all
    fi
    same_policy "$base" "$tip" ||
        give_up "the policy has changed on the base branch: merge that branch into this one"
    same_policy "$base" HEAD || new_policy=true
    if [ -z "$(git ls-tree "$base" studygate.yaml)" ]; then
        echo "::warning title=studygate::The base commit has no studygate.yaml, so this change is judged by its own."
    fi
    if [ "$event" = pull_request_target ] && [ "$(git rev-parse HEAD)" = "${GITHUB_SHA:-}" ]; then
        echo "::warning title=studygate::The base branch is checked out, so none of the pull request's files are checked. Run the Action on pull_request too."
    fi
}

show_changes() {
    if [ -z "${GITHUB_STEP_SUMMARY:-}" ]; then
        gate diff --base "$base"
        return
    fi
    gate diff --base "$base" --format markdown >"$scratch/diff.md"
    # GitHub drops a summary of over 1 MiB.
    head -n 1000 "$scratch/diff.md" >>"$GITHUB_STEP_SUMMARY"
}

# Finds the studies that the description must show, and refuses those that loosen their own gate.
sort_studies() {
    local line path
    # Whatever fails here has failed show_changes too.
    studygate diff --base "$base" --format list >"$scratch/studies" 2>/dev/null || true
    while IFS= read -r -d '' line; do
        path=${line#* }
        case ${line%% *} in
        added | changed) studies+=("--study=$path") ;;
        decided) $new_policy || studies+=("--study=$path") ;;
        loosened)
            path=${path//%/%25}
            echo "::error title=loosened::${path//[[:cntrl:]]/ } gets through only under the policy that comes with it. Change the policy in a pull request of its own."
            worst=$((worst > 1 ? worst : 1))
            ;;
        esac
    done <"$scratch/studies"
}

lint_changed_files() {
    local file files=()
    git diff -z --name-only --no-renames --diff-filter=d "$base" HEAD -- '*.md' >"$scratch/markdown"
    while IFS= read -r -d '' file; do
        # A sparse checkout may leave it out.
        if [ -e "$file" ]; then files+=("$file"); fi
    done <"$scratch/markdown"
    [ ${#files[@]} = 0 ] || gate lint --format github -- "${files[@]}"
}

check_settings
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
enter_repository
if [ -n "$base" ]; then
    resolve_base
    show_changes
    sort_studies
    if [ "$scope" = touched ]; then since=(--since "$base"); fi
fi

gate check --format github "${since[@]}"
gate readme --check --format github "${since[@]}"
case $stale in
strict) gate stale --format github "${since[@]}" ;;
allow-unknown) gate stale --format github --allow-unknown "${since[@]}" ;;
esac
if [ "$lint" = changed ] && [ -n "$base" ]; then lint_changed_files; fi
if [ "$description" = template ]; then studies=(); fi
if [ "$description" != off ] && is_pull_request; then
    gate pr validate --event "$GITHUB_EVENT_PATH" "${studies[@]}"
fi
exit "$worst"
