#include "upkeep/diff.h"

#include "report/wording/wording.h"
#include "review/review.h"

typedef struct {
    Record *record;
    const Judgement *judgement; /* NULL when there is no record, or an invalid one */
} Side;

static Side judge(Record *record) {
    return (Side){record, record->study ? gate_judge(record->study, &record->findings) : NULL};
}

static void add_note(Arena *arena, StudyDiff *diff, const char *code, const char *message) {
    *LIST_PUSH(arena, diff->notes) = (DiffNote){code, message};
}

/* The first thing that makes the record invalid, with its place. */
static const char *first_fault(const Record *record, const Findings *findings, bool with_help) {
    EACH (finding, *findings) {
        if (finding->level != LEVEL_INVALID)
            continue;
        Span at = finding->span;
        const char *line = at.line ? arena_printf(record->arena, ":%u", at.line) : "";
        const char *help =
            with_help && finding->help ? arena_printf(record->arena, " (%s)", finding->help) : "";
        return arena_printf(record->arena, "%s%s: %s%s", at.source ? at.source->path : record->path,
                            line, finding->message, help);
    }
    return "its policy is invalid, or cannot be read";
}

static Side load_old(Arena *arena, const Since *since, const char *path, StudyDiff *diff) {
    Side old = judge(record_load(arena, since->then, path));
    if (old.judgement)
        return old;
    const Folder *folder = old.record->folder;
    const Findings *faults =
        folder && !folder->project->policy ? &folder->project->findings : &old.record->findings;
    add_note(arena, diff, "unreadable-base",
             arena_concat(arena, "its verdicts at the base are unknown: ",
                          first_fault(old.record, faults, true), NULL));
    return old;
}

/* Pairs candidates by id, without a search for each while they keep their order. */
static const CandidateResult *same_candidate(const Judgement *in, const Judgement *of,
                                             const CandidateResult *wanted) {
    size_t count = in ? in->candidates.count : 0, start = (size_t)(wanted - of->candidates.items);
    for (size_t i = 0; i < count; i++) {
        const CandidateResult *candidate = &in->candidates.items[(start + i) % count];
        if (strcmp(candidate->variant->name.id, wanted->variant->name.id) == 0)
            return candidate;
    }
    return NULL;
}

static Result worst_of_like_rules(const CandidateResult *candidate, const Rule *rule) {
    Result worst = RESULT_PASS;
    EACH (like, candidate->rules)
        if (!like->excused && like->rule->type == rule->type &&
            strcmp(like->rule->metric->name.id, rule->metric->name.id) == 0)
            worst = MAX(worst, like->result);
    return worst;
}

/* The first thing that keeps the candidate from shipping, other than a rule. */
static const char *other_obstacle(const CandidateResult *candidate) {
    return candidate->failures.count ? candidate->failures.items[0]
           : candidate->gaps.count   ? candidate->gaps.items[0]
                                     : NULL;
}

/* What no longer stands in the candidate's way, and what does now. */
static Words explain_flip(Arena *arena, const Study *study, const CandidateResult *before,
                          const CandidateResult *after) {
    const RuleResult *cleared = NULL, *blocking = NULL;
    Result was = before->verdict == VERDICT_NO_SHIP ? RESULT_FAIL : RESULT_UNKNOWN;
    Result is = after->verdict == VERDICT_NO_SHIP ? RESULT_FAIL : RESULT_UNKNOWN;
    EACH (rule, after->rules) {
        if (!cleared && rule->result == RESULT_PASS && after->verdict != VERDICT_NO_SHIP &&
            worst_of_like_rules(before, rule->rule) == was)
            cleared = rule;
        if (!blocking && rule->result == is && !rule->excused)
            blocking = rule;
    }
    Words why = {.arena = arena};
    if (cleared)
        words_add(&why,
                  arena_concat(arena, "now passes: ", reason_of_rule(arena, study, cleared), NULL));
    const char *obstacle =
        blocking ? reason_of_rule(arena, study, blocking) : other_obstacle(after);
    if (obstacle)
        words_add(&why,
                  arena_concat(arena, is == RESULT_FAIL ? "fails: " : "open: ", obstacle, NULL));
    if (why.count == 0)
        words_add(&why, other_obstacle(before)
                            ? arena_concat(arena, "no longer true: ", other_obstacle(before), NULL)
                            : "the rule that held it back no longer counts");
    return why;
}

static void pair_candidates(Arena *arena, StudyDiff *diff, const Judgement *before,
                            const Judgement *after) {
    for (size_t i = 0; after && i < after->candidates.count; i++) {
        const CandidateResult *now = &after->candidates.items[i],
                              *old = same_candidate(before, after, now);
        bool flips = old && old->verdict != now->verdict;
        diff->flips += flips;
        if (flips || !diff->by_policy)
            *LIST_PUSH(arena, diff->candidates) =
                (CandidateDiff){now->variant, old ? old->verdict : VERDICT_NONE, now->verdict,
                                flips ? explain_flip(arena, after->study, old, now) : (Words){0}};
    }
    for (size_t i = 0; before && i < before->candidates.count; i++) {
        const CandidateResult *old = &before->candidates.items[i];
        if (!same_candidate(after, before, old))
            *LIST_PUSH(arena, diff->candidates) =
                (CandidateDiff){old->variant, old->verdict, VERDICT_NONE, {0}};
    }
}

static bool has_same_verdicts(Arena *arena, const Judgement *before, const Judgement *after) {
    StudyDiff diff = {.by_policy = true};
    pair_candidates(arena, &diff, before, after);
    return diff.candidates.count == 0 && before->candidates.count == after->candidates.count;
}

static bool was_measured_again(Changes changes, const Hardware *hardware) {
    EACH (change, changes) {
        const Fact *fact = change->after;
        if (fact && fact->kind == FACT_MEASUREMENT && !fact->set_aside &&
            (!fact->cell.hardware || strcmp(fact->cell.hardware->name.id, hardware->name.id) == 0))
            return true;
    }
    return false;
}

static bool has_hardware(const Study *study, const Hardware *wanted) {
    EACH (hardware, study->hardware)
        if (strcmp(hardware->name.id, wanted->name.id) == 0)
            return true;
    return false;
}

static void note_old_figures(Arena *arena, StudyDiff *diff, const Study *before, const Study *now) {
    Words devices = {.arena = arena};
    EACH (change, diff->changes) {
        const Hardware *hardware = change_fact(change)->cell.hardware;
        if (change_fact(change)->kind == FACT_SOFTWARE && has_hardware(before, hardware) &&
            has_hardware(now, hardware) && !was_measured_again(diff->changes, hardware))
            words_add_once(&devices, hardware->device);
    }
    if (devices.count)
        add_note(arena, diff, "not-remeasured",
                 arena_printf(arena, "the software changed on %s, but no figure did: measure again",
                              words_join(&devices, ", ", " and ")));
}

static bool has_error(const Findings *findings, Code code) {
    EACH (finding, *findings)
        if (finding->level >= LEVEL_ERROR && finding->code == code)
            return true;
    return false;
}

/* Why the old policy would stop what the new one lets through, or NULL. Decisions follow the new
 * policy, so a mismatch is no reason. */
static const char *find_loosening(Side now, Side by_old_policy) {
    Record *record = by_old_policy.record;
    if (!by_old_policy.judgement)
        return first_fault(record, &record->findings, false);
    EACH (candidate, now.judgement->candidates) {
        const CandidateResult *old =
            same_candidate(by_old_policy.judgement, now.judgement, candidate);
        if (candidate->verdict == VERDICT_SHIP && old && old->verdict != VERDICT_SHIP)
            return arena_printf(record->arena, "%s is %s", old->variant->name.label,
                                verdict_name(old->verdict));
    }
    review_study(by_old_policy.judgement, &record->findings);
    policy_apply_severity(record->study->policy, &record->findings);
    EACH (finding, record->findings)
        if (finding->level >= LEVEL_ERROR && finding->code != CODE_DECISION_MISMATCH &&
            !has_error(&now.record->findings, finding->code))
            return finding->message;
    return NULL;
}

/* Sets what the study's own files changed, given the two sides under one policy. */
static void weigh_own_changes(Arena *arena, StudyDiff *diff, const Judgement *before,
                              const Judgement *after, Changes changes) {
    diff->is_brought = !before || !after || !has_same_verdicts(arena, before, after);
    diff->by_policy = !diff->is_brought && changes.count == 0;
    EACH (change, changes)
        diff->is_brought |= !change_fact(change)->is_decision;
}

static Changes changes_between(Arena *arena, Side before, Side after) {
    return before.judgement && after.judgement
               ? diff_judgements(arena, before.judgement, after.judgement)
               : (Changes){0};
}

static void hold_to_old_policy(const Since *since, StudyDiff *diff, Side before, Side now) {
    Arena *arena = now.record->arena;
    const Project *old = workspace_folder(since->then, now.record->folder->path)->project;
    Side by_old_policy = judge(record_load_under(arena, since->now, now.record->path, old));
    weigh_own_changes(arena, diff, before.judgement, by_old_policy.judgement,
                      changes_between(arena, before, by_old_policy));
    /* A project's first policy loosens nothing. */
    const char *reason = diff->is_brought && old->policy != &default_policy
                             ? find_loosening(now, by_old_policy)
                             : NULL;
    diff->is_loosened = reason != NULL;
    if (reason)
        add_note(arena, diff, "loosened",
                 arena_concat(arena, "it needs the new policy; under the old one, ", reason, NULL));
}

StudyDiff diff_study(const Since *since, Record *record, const Judgement *judgement, bool what_if) {
    Arena *arena = record->arena;
    const char *old_path = since_old_path(since, record);
    StudyDiff diff = {old_path ? STUDY_CHANGED : STUDY_ADDED, record->path,
                      .old_path = old_path == record->path ? NULL : old_path};
    Side before = old_path ? load_old(arena, since, old_path, &diff) : (Side){0},
         now = {record, judgement};
    diff.changes = changes_between(arena, before, now);
    diff.is_invalid = !judgement;
    if (!judgement)
        add_note(arena, &diff, "invalid",
                 arena_concat(arena, "it has no verdict now: ",
                              first_fault(record, &record->findings, false), NULL));
    if (!judgement || !since_touches_policy(since, record))
        weigh_own_changes(arena, &diff, before.judgement, judgement, diff.changes);
    else if (!old_path || since_touches_study(since, record))
        hold_to_old_policy(since, &diff, before, now);
    else
        diff.by_policy = before.judgement != NULL;
    pair_candidates(arena, &diff, before.judgement, judgement);
    if (before.judgement && judgement)
        note_old_figures(arena, &diff, before.judgement->study, judgement->study);
    if (diff.by_policy && !diff.flips && !diff.old_path && (what_if || diff.changes.count == 0))
        diff.status = STUDY_SAME;
    return diff;
}

/* Whether a file that the policy no longer lists holds a study that is new, or means another thing.
 */
static bool is_dropped_with_edits(Arena *arena, const Since *since, const char *path, Side before) {
    g_autofree char *folder = g_path_get_dirname(path);
    /* An invalid policy lists nothing, and is an error of its own. */
    if (file_info(NULL, path).kind != FILE_REGULAR ||
        !workspace_folder(since->now, folder)->project->policy)
        return false;
    Side now = judge(
        record_load_under(arena, since->now, path, workspace_folder(since->then, folder)->project));
    if (!now.judgement)
        return before.judgement && since_touches_file(since, path);
    return !before.judgement || changes_between(arena, before, now).count > 0;
}

StudyDiff diff_removed_study(Arena *arena, const Since *since, const char *path) {
    bool is_new = file_kind(since->snapshot, path) == FILE_MISSING;
    StudyDiff diff = {.status = is_new ? STUDY_SAME : STUDY_REMOVED, .path = path};
    Side before = is_new ? (Side){0} : load_old(arena, since, path, &diff);
    pair_candidates(arena, &diff, before.judgement, NULL);
    diff.is_loosened = is_dropped_with_edits(arena, since, path, before);
    if (diff.is_loosened) {
        diff.status = is_new ? STUDY_ADDED : STUDY_REMOVED;
        add_note(
            arena, &diff, "loosened",
            "it is new or edited, and the new policy's records leave it out, so nothing checks it");
    }
    return diff;
}
