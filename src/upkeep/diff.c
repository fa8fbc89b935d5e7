/* One study beside its version in a commit: what flipped, what was edited, and what it needs. */
#include "report/wording/remarks.h"
#include "report/wording/wording.h"
#include "review/review.h"
#include "upkeep/private.h"

#define HELP_POLICY_APART "change the policy in a pull request of its own"

typedef struct {
    Record *record;
    const Judgement *judgement; /* NULL when there is no record, or an invalid one */
} DiffSide;

static DiffSide judge(Record *record) {
    return (DiffSide){record,
                      record->study ? review_judge(record->study, &record->findings) : NULL};
}

/* The first thing that makes the record invalid, with its place in the message. */
static Finding first_fault(const Record *record, const Findings *findings) {
    EACH (finding, *findings) {
        if (finding->level != LEVEL_INVALID)
            continue;
        Finding fault = *finding;
        Span at = fault.span;
        fault.message =
            arena_printf(record->arena, "%s%s: %s", at.source ? at.source->path : record->path,
                         at.line ? arena_printf(record->arena, ":%u", at.line) : "", fault.message);
        return fault;
    }
    return (Finding){.message = "its policy is invalid, or cannot be read"};
}

static Finding fault_at_base(const Record *old) {
    const Folder *folder = old->folder;
    return first_fault(old, folder && !folder->project->policy ? &folder->project->findings
                                                               : &old->findings);
}

/* Whether what this clone lacks could hide `loosened` or `not-remeasured`. `now` may be NULL. */
static bool lacks_too_much(const Since *since, const Record *old, const Study *now) {
    const Node *root = discover_root(old->arena, since->snapshot, old->path);
    return !root || !old->folder->project->policy ||
           (now && diff_may_have_new_setup(root, now->root));
}

/* `is_needed` says that a check has no answer without the old verdicts. */
static void note_unknown_base(const Since *since, StudyDiff *diff, const Record *old,
                              const Study *now, bool is_needed) {
    Finding fault = fault_at_base(old);
    bool is_missing = fault.code == CODE_UNREADABLE;
    diff->is_unknown = true;
    Finding *note =
        findings_add(&diff->notes, CODE_UNREADABLE_BASE, file_span(old->arena, diff->path),
                     "its verdicts at the base are unknown: %s", fault.message);
    if (is_needed || (is_missing && lacks_too_much(since, old, now)))
        note->level = LEVEL_INVALID;
    if (is_missing && fault.help)
        findings_help(&diff->notes, "%s", fault.help);
    else if (note->level == LEVEL_INVALID)
        findings_help(&diff->notes, "mend the record first, in a pull request of its own");
}

/* The first thing that gives a candidate its verdict, if that is not ship. */
static void add_obstacle(Words *why, bool is_past, const Judgement *judgement,
                         const CandidateResult *candidate) {
    static const char *const openings[2][2] = {{"now open: ", "now fails: "},
                                               {"was open: ", "had failed: "}};
    bool fails = candidate->verdict == VERDICT_NO_SHIP;
    const char *text = NULL;
    EACH (rule, candidate->rules)
        if (!text && rule->result == (fails ? RESULT_FAIL : RESULT_UNKNOWN) && !rule->excused)
            text = reason_of_rule(why->arena, judgement->study, rule);
    const Remark *remark = candidate_remark(candidate, fails ? EFFECT_FAILS : EFFECT_OPEN);
    if (!text && remark)
        text = remark_text(why->arena, judgement, remark);
    if (text)
        words_add(why, arena_concat(why->arena, openings[is_past][fails], text, NULL));
}

static void pair_candidates(Arena *arena, StudyDiff *diff, const Judgement *before,
                            const Judgement *after) {
    for (size_t i = 0; after && i < after->candidates.count; i++) {
        const CandidateResult *now = &after->candidates.items[i],
                              *old = diff_find_candidate(before, now->variant);
        CandidateDiff pair = {now->variant, old ? old->verdict : VERDICT_NONE, now->verdict,
                              .why.arena = arena};
        bool flips = old && old->verdict != now->verdict;
        if (flips) {
            diff->flips++;
            add_obstacle(&pair.why, true, before, old);
            add_obstacle(&pair.why, false, after, now);
        }
        if (flips || !old || diff->edit != EDIT_NONE)
            *LIST_PUSH(arena, diff->candidates) = pair;
    }
    for (size_t i = 0; before && i < before->candidates.count; i++) {
        const CandidateResult *old = &before->candidates.items[i];
        if (!diff_find_candidate(after, old->variant))
            *LIST_PUSH(arena, diff->candidates) =
                (CandidateDiff){old->variant, old->verdict, VERDICT_NONE, {0}};
    }
}

/* A candidate that ships in `judgement`, as it stands in `other`, if it does not ship there. */
static const CandidateResult *lost_ship(const Judgement *judgement, const Judgement *other) {
    EACH (candidate, judgement->candidates) {
        const CandidateResult *there = diff_find_candidate(other, candidate->variant);
        if (candidate->verdict == VERDICT_SHIP && there && there->verdict != VERDICT_SHIP)
            return there;
    }
    return NULL;
}

static bool has_error(const Findings *findings, Code code) {
    EACH (finding, *findings)
        if (finding->level >= LEVEL_ERROR && finding->code == code)
            return true;
    return false;
}

static const char *describe_verdict(Arena *arena, const CandidateResult *candidate) {
    return arena_printf(arena, "%s is %s", candidate->variant->name.label,
                        verdict_name(candidate->verdict));
}

/* Why the old policy would stop what the new one lets through, or NULL. Decisions and waivers
 * follow the new policy, so it is no reason that they do not suit the old. */
static const char *find_loosening(DiffSide now, DiffSide by_old_policy) {
    Record *record = by_old_policy.record;
    if (!by_old_policy.judgement)
        return first_fault(record, &record->findings).message;
    const CandidateResult *lost = lost_ship(now.judgement, by_old_policy.judgement);
    if (lost)
        return describe_verdict(record->arena, lost);
    review_study(by_old_policy.judgement, &record->findings);
    policy_apply_severity(record->study->policy, &record->findings);
    EACH (finding, record->findings)
        if (finding->level >= LEVEL_ERROR && finding->code != CODE_DECISION_MISMATCH &&
            finding->code != CODE_NEEDLESS_WAIVER &&
            !has_error(&now.record->findings, finding->code))
            return finding->message;
    return NULL;
}

static Changes changes_between(Arena *arena, DiffSide before, DiffSide after) {
    return before.judgement && after.judgement
               ? diff_judgements(arena, before.judgement, after.judgement)
               : (Changes){0};
}

/* The two sides are under one policy. */
static Edit weigh_edit(DiffSide before, DiffSide after, Changes changes) {
    Edit edit = before.judgement && after.judgement ? EDIT_NONE : EDIT_RESULTS;
    EACH (change, changes) {
        const DiffFact *fact = change->fact;
        edit = MAX(edit, fact->kind == FACT_SOURCE                          ? EDIT_SOURCE
                         : fact->kind == FACT_DECISION || fact->is_override ? EDIT_DECISION
                                                                            : EDIT_RESULTS);
    }
    return edit;
}

/* Sets the edit of a study that comes with a new policy. Returns why it needs that, or NULL. */
static const char *hold_to_old_policy(const Since *since, StudyDiff *diff, DiffSide before,
                                      DiffSide now) {
    Arena *arena = now.record->arena;
    const Project *old = workspace_folder(since->then, now.record->folder->path)->project;
    DiffSide by_old_policy = judge(record_load_under(arena, since->now, now.record->path, old));
    diff->edit = weigh_edit(before, by_old_policy, changes_between(arena, before, by_old_policy));
    /* A project's first policy loosens nothing, and a broken one is no standard. */
    return diff->edit == EDIT_RESULTS && old->policy && old->policy != &default_policy
               ? find_loosening(now, by_old_policy)
               : NULL;
}

/* `earlier` is for what was measured and shipped then. Returns what ships only by it, or NULL. */
static const char *hold_to_latest_policy(const Since *since, const StudyDiff *diff, DiffSide before,
                                         DiffSide now) {
    Arena *arena = now.record->arena;
    const Study *study = now.record->study;
    /* A record that was invalid has to be mended, whatever its date. */
    bool is_due = !before.record ||
                  (before.judgement ? diff_has_new_rows(arena, before.record->study, study) ||
                                          (diff->edit == EDIT_RESULTS &&
                                           lost_ship(now.judgement, before.judgement))
                                    : fault_at_base(before.record).code == CODE_UNREADABLE);
    if (!is_due)
        return NULL;
    Project latest = {.policy = policy_latest(study->policy)};
    DiffSide by_latest = judge(record_load_under(arena, since->now, now.record->path, &latest));
    const CandidateResult *lost = lost_ship(now.judgement, by_latest.judgement);
    return lost ? describe_verdict(arena, lost) : NULL;
}

static void judge_edit(const Since *since, StudyDiff *diff, DiffSide before, DiffSide now,
                       Touch touch) {
    bool is_touched = !before.record || touch.study;
    const char *by_old = NULL, *by_latest = NULL;
    if (!now.judgement || !touch.policy)
        diff->edit = weigh_edit(before, now, diff->changes);
    else if (is_touched)
        by_old = hold_to_old_policy(since, diff, before, now);
    if (now.judgement && now.record->study->policy->before && is_touched)
        by_latest = hold_to_latest_policy(since, diff, before, now);
    if (before.record && !before.judgement) {
        note_unknown_base(since, diff, before.record, now.record->study, by_old || by_latest);
    } else if (by_old) {
        findings_add(&diff->notes, CODE_LOOSENED, file_span(now.record->arena, diff->path),
                     "it needs the new policy; under the old one, %s", by_old);
        findings_help(&diff->notes, HELP_POLICY_APART);
    } else if (by_latest) {
        findings_add(&diff->notes, CODE_LOOSENED, node_get(now.record->study->root, "date")->span,
                     "it is new or edited, and needs the policy for studies before %s; under "
                     "today's, %s",
                     now.record->study->policy->before, by_latest);
        findings_help(&diff->notes, "set the date to the day that it was measured");
    }
}

StudyDiff diff_study(const Since *since, Record *record, const Judgement *judgement, Touch touch,
                     bool what_if) {
    Arena *arena = record->arena;
    const char *old_path = since_old_path(since, touch.identity);
    StudyDiff diff = {old_path ? STUDY_CHANGED : STUDY_ADDED, record->path,
                      old_path == record->path ? NULL : old_path,
                      judgement ? NULL : first_fault(record, &record->findings).message,
                      .notes.arena = arena};
    DiffSide before = old_path ? judge(record_load(arena, since->then, old_path)) : (DiffSide){0},
             now = {record, judgement};
    diff.changes = changes_between(arena, before, now);
    judge_edit(since, &diff, before, now, touch);
    pair_candidates(arena, &diff, before.judgement, judgement);
    if (!judgement)
        return diff;
    if (before.judgement && diff.edit == EDIT_RESULTS)
        diff_find_old_figures(&diff.notes, before.judgement->study, judgement->study);
    diff_list_for_review(arena, &diff, before.judgement, judgement);
    /* Decisions that follow a new policy are part of that change. */
    diff.is_demanded = diff.edit == EDIT_RESULTS || (diff.edit == EDIT_DECISION && !touch.policy);
    if (diff.edit == EDIT_NONE && !diff.flips && !diff.old_path && !diff.is_unknown &&
        (what_if || diff.changes.count == 0))
        diff.status = STUDY_SAME;
    return diff;
}

/* Whether a file that the policy no longer lists holds a new study, or other results. */
static bool is_dropped_with_edits(Arena *arena, const Since *since, const char *path,
                                  DiffSide before) {
    g_autofree char *folder = g_path_get_dirname(path);
    /* An invalid policy lists nothing, and is an error of its own. */
    if (file_info(NULL, path).kind != FILE_REGULAR ||
        !workspace_folder(since->now, folder)->project->policy)
        return false;
    DiffSide now = judge(
        record_load_under(arena, since->now, path, workspace_folder(since->then, folder)->project));
    if (!now.judgement)
        return before.judgement && since_touches_file(since, path);
    return weigh_edit(before, now, changes_between(arena, before, now)) >= EDIT_DECISION;
}

StudyDiff diff_removed_study(Arena *arena, const Since *since, const char *path) {
    bool is_new = file_kind(since->snapshot, path) == FILE_MISSING;
    StudyDiff diff = {.status = is_new ? STUDY_SAME : STUDY_REMOVED,
                      .path = path,
                      .notes.arena = arena,
                      .edit = EDIT_RESULTS};
    DiffSide before = is_new ? (DiffSide){0} : judge(record_load(arena, since->then, path));
    pair_candidates(arena, &diff, before.judgement, NULL);
    bool is_dropped = is_dropped_with_edits(arena, since, path, before);
    if (before.record && !before.judgement) {
        note_unknown_base(since, &diff, before.record, NULL, is_dropped);
    } else if (is_dropped) {
        diff.status = is_new ? STUDY_ADDED : STUDY_REMOVED;
        findings_add(
            &diff.notes, CODE_LOOSENED, file_span(arena, path),
            "it is new or edited, and the new policy's records leave it out, so nothing checks it");
        findings_help(&diff.notes, HELP_POLICY_APART);
    }
    return diff;
}
