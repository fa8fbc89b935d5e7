/* What changed in meaning in one study, between a commit and the work tree. */
#pragma once

#include "upkeep/diff_facts.h"
#include "upkeep/since.h"

typedef enum { STUDY_SAME, STUDY_CHANGED, STUDY_ADDED, STUDY_REMOVED } StudyStatus;

typedef struct {
    const Variant *variant;
    Verdict before, after; /* VERDICT_NONE where it is absent, or its record is invalid */
    Words why;             /* of a flip; else empty */
} CandidateDiff;

typedef struct {
    const char *code; /* unreadable-base, invalid, not-remeasured or loosened */
    const char *message;
} DiffNote;

typedef struct {
    StudyStatus status;
    const char *path;
    const char *old_path;              /* NULL unless it was renamed */
    LIST_OF(CandidateDiff) candidates; /* under `by_policy`, only those that flip */
    Changes changes;
    LIST_OF(DiffNote) notes;
    size_t flips;
    bool is_invalid;
    bool by_policy; /* under one policy, both sides would mean the same */
    /* It is new, or more than its decisions changed under the old policy. */
    bool is_brought;
    /* It is brought, and the old policy would not let it through as the new one does. */
    bool is_loosened;
} StudyDiff;

/* `judgement` is NULL for an invalid record. `what_if` says that --policy judged it. The result
 * lives in the record's arena. Any number of threads may call this. */
StudyDiff diff_study(const Since *since, Record *record, const Judgement *judgement, bool what_if);

/* For one of the records that are gone. It is loosened if it was edited as the policy dropped it.
 */
StudyDiff diff_removed_study(Arena *arena, const Since *since, const char *path);
