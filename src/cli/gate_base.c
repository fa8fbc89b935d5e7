/* Which commit a change starts from, in the kinds of checkout that CI systems make. */
#include "cli/gate.h"

typedef struct {
    Arena *arena;
    const History *history;
} Checkout;

static const char *commit_of(Checkout checkout, const char *revision, bool merge_base) {
    return history_commit_id(checkout.history, checkout.arena, revision, merge_base, &(Unknown){0});
}

static bool is_event(const char *name) {
    return g_strcmp0(g_getenv("GITHUB_EVENT_NAME"), name) == 0;
}

static bool is_on_github_sha(Checkout checkout) {
    const char *commit = commit_of(checkout, "HEAD", false);
    return commit && g_strcmp0(commit, g_getenv("GITHUB_SHA")) == 0;
}

/* Whether HEAD is the merge that GitHub made to try the pull request. */
static bool is_trial_merge(Checkout checkout, const char *head) {
    const char *merged = commit_of(checkout, "HEAD^2", false);
    return merged &&
           (strcmp(merged, head) == 0 || (is_event("pull_request") && is_on_github_sha(checkout)));
}

static bool is_base_branch(Checkout checkout, const char *head) {
    return is_event("pull_request_target") &&
           (is_on_github_sha(checkout) ||
            (*head && g_strcmp0(commit_of(checkout, head, true), head) != 0));
}

static GateBase without_base(Unknown unknown, Findings *findings) {
    unknown_report(findings, CODE_NO_BASE, file_span(findings->arena, "."), unknown);
    return (GateBase){0};
}

GateBase gate_find_base(const char *revision, const char *head, Findings *findings) {
    Arena *arena = findings->arena;
    Checkout checkout = {arena, history_open(arena, ".", "run studygate in it")};
    /* Under GitHub, the event's base can be older than what is checked out. What others have merged
     * since is no part of the change. */
    if (head && is_base_branch(checkout, head)) {
        findings_add(
            findings, CODE_UNCHECKED, file_span(arena, "."),
            "the base branch is checked out, so none of the pull request's files are checked");
        findings_help(findings, "run the Action on pull_request too");
        revision = "HEAD";
    } else if (head && is_trial_merge(checkout, head)) {
        revision = "HEAD^1";
    }
    Unknown unknown = {0};
    const char *tip = history_commit_id(checkout.history, arena, revision, false, &unknown);
    const char *start =
        tip ? history_commit_id(checkout.history, arena, revision, true, &unknown) : NULL;
    if (!tip || (!start && history_is_shallow(checkout.history)))
        return without_base(unknown, findings);
    GateBase base = {revision, start ? start : tip, !start};
    const char *policy = history_file_id(checkout.history, arena, tip, POLICY_FILE_NAME);
    if (g_strcmp0(policy, history_file_id(checkout.history, arena, base.commit, POLICY_FILE_NAME)))
        return without_base((Unknown){"the policy has changed on the base branch",
                                      "merge that branch into this one"},
                            findings);
    if (!policy)
        findings_add(findings, CODE_UNCHECKED, file_span(findings->arena, "."),
                     "the base has no " POLICY_FILE_NAME ", so this change is judged by its own");
    return base;
}
