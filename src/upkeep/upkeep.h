/* Keeping many studies true as a repository changes. */
#pragma once

#include "gate/judgement.h"
#include "project/record.h"
#include "report/index/index.h"

/* Where a study's README and plot are. */

/* The policy's `readme` pattern with that family. */
const char *readme_for_family(Arena *arena, const Node *pattern, const char *family);

/* A valid record's own `readme`, else the policy's, confined. NULL when neither names one, or
 * after a finding. */
const char *readme_path(const Record *record, Findings *findings);

/* The plot's file, which lies beside the README. */
const char *readme_plot_name(Arena *arena, const Study *study);

/* `home` is absolute. `judgement` is NULL for an invalid record. */
IndexedRecord index_locate(const Record *record, const Judgement *judgement, const char *home);

/* The project beside an earlier commit: which studies were touched since, and which are gone. */

/* What tells a study from the others. It is known even for most invalid records. */
typedef struct {
    const char *path;
    const char *family, *id, *readme; /* each may be NULL */
} Identity;

typedef struct {
    const Snapshot *snapshot;
    Workspace *now, *then;
    const char *current, *root; /* the process's folder, and the project's */
    LIST_OF(Identity) gone;     /* records that were deleted, or that only the old policy lists */

    /* The rest is private. */
    Arena *arena;
    const char *given_readme;
    Words readmes;
    const Project *main_project; /* that of the current folder */
    bool main_policy_touched, whole_project;
    GHashTable *old_records, *old_sections, *sections, *ids, *named_readmes;
} Since;

typedef struct {
    const char *revision;
    bool merge_base; /* take the commit where HEAD branched off the revision */
    char *const *operands;
    size_t operand_count;
    Words records;      /* what the operands stand for now */
    const char *readme; /* in place of the records' own, or NULL */
} SinceRequest;

/* NULL after a finding. It lives in the findings' arena. */
Since *since_open(Workspace *workspace, SinceRequest request, Findings *findings);

/* The functions that take a const Since may run on any thread. */

/* Whether the file, or a link on the way to it, differs from the commit's. So does any file outside
 * the repository. */
bool since_touches_file(const Since *since, const char *path);

/* Whether the project's policy does, or another is given in its place. */
bool since_touches_policy(const Since *since, const Project *project);

/* Which of a study's parts do. */
typedef struct {
    Identity identity;
    bool study; /* the record, its evidence, its README or the template of that */
    bool policy;
    bool source; /* anything under its source.paths */
} Touch;

Touch since_touch(const Since *since, const Record *record);

/* Learns which section a record owns, and which it owned. Call it for every record, touched or
 * not, before the two functions below. */
void since_note_section(Since *since, Identity identity, bool touched);

/* The Markdown files that may have an orphan. */
Words since_find_readmes(Since *since);

/* Whether no record owns that section of a README, as far as the records that were read tell. */
bool since_is_orphan(const Since *since, const char *readme, const char *id);

/* What changed in meaning between a commit and the work tree, and how that is shown. */

/* In the order that they are shown. */
typedef enum {
    FACT_DECISION,
    FACT_SOFTWARE,
    FACT_RECIPE, /* a number format, or which variant is the baseline */
    FACT_SOURCE, /* `source`, `date` or a command of `measure` */
    FACT_THRESHOLD,
    FACT_FIGURE,      /* what a rule judged in one cell, such as a gain */
    FACT_MEASUREMENT, /* one variant's values of a metric in one cell */
    FACT_OBSTACLE,    /* a remark that fails or is open */
    FACT_EXCEPTION,
    FACT_KINDS
} FactKind;

/* One thing that a study or a policy means. */
typedef struct {
    FactKind kind;
    const char *subject, *text; /* for people: "FP8, latency gain on B200", and "1.25x" */
    /* Each is NULL, or NAN, where it does not apply. */
    const Variant *variant;
    const Metric *metric;
    Cell cell;
    double number;
    const char *result;
    const char *reason; /* of an exception, or why none of a measurement is used */
    bool is_override;
} DiffFact;

/* `before` or `after` is NULL when the fact is new, or gone. `fact` is the newer that is there. */
typedef struct {
    const DiffFact *before, *after, *fact;
} Change;

typedef LIST_OF(Change) Changes;

/* Something that a person should look at. It fails nothing. */
typedef struct {
    const char *path, *kind, *text;
    const char *reason; /* the author's Markdown, or NULL */
} ReviewItem;

typedef LIST_OF(ReviewItem) ReviewItems;

typedef enum { STUDY_SAME, STUDY_CHANGED, STUDY_ADDED, STUDY_REMOVED } StudyStatus;

/* What the study's own files changed, with the policy held still. From the least to the most. */
typedef enum { EDIT_NONE, EDIT_SOURCE, EDIT_DECISION, EDIT_RESULTS } Edit;

typedef struct {
    const Variant *variant;
    Verdict before, after; /* VERDICT_NONE where it is absent, or its record is invalid */
    Words why;             /* of a flip; else empty */
} CandidateDiff;

typedef struct {
    StudyStatus status;
    const char *path;
    const char *old_path;              /* NULL unless it was renamed */
    const char *fault;                 /* why it has no verdict now, or NULL */
    LIST_OF(CandidateDiff) candidates; /* without an edit, only those that flip */
    Changes changes;
    Findings notes; /* unreadable-base, not-remeasured and loosened */
    ReviewItems review;
    Edit edit;
    size_t flips;
    bool is_unknown;  /* its verdicts at the base */
    bool is_demanded; /* a description must show its results */
} StudyDiff;

/* `judgement` is NULL for an invalid record. `what_if` says that --policy judged it. The result
 * lives in the record's arena. Any number of threads may call this. */
StudyDiff diff_study(const Since *since, Record *record, const Judgement *judgement, Touch touch,
                     bool what_if);

/* For one of the records that are gone. */
StudyDiff diff_removed_study(Arena *arena, const Since *since, const char *path);

typedef enum { DIFF_TEXT, DIFF_MARKDOWN, DIFF_JSON, DIFF_LIST } DiffFormat;

/* All studies' differences, gathered for printing. */
typedef struct {
    DiffFormat format;
    Arena *arena;
    ReviewItems review;
    GString *first, *rest; /* what is said of flips, and all else */
    Changes policy;
    size_t flips, unknown, by_status[STUDY_REMOVED + 1];
    size_t only_held; /* studies that are held to a new policy, with the same verdicts */
} DiffReport;

DiffReport diff_report_new(Arena *arena, DiffFormat format);

/* For a policy that was touched. `before` is NULL when it cannot be read. */
void diff_report_add_policy(DiffReport *report, const char *path, const Policy *before,
                            const Policy *after);

/* It keeps nothing of `diff`. */
void diff_report_add(DiffReport *report, const StudyDiff *diff);

/* `base` is the commit's id. */
GString *diff_report_finish(const DiffReport *report, const char *base);

/* The two parts of that, as text or Markdown. The first is empty without items. */
void diff_append_review(GString *out, ReviewItems items, DiffFormat format);
void diff_append_studies(GString *out, const DiffReport *report, const char *base);

/* Puts the gravest first, and else keeps the order. */
void diff_sort_review(ReviewItems items);

/* The items alone, as a list. */
void diff_append_review_markdown(GString *out, ReviewItems items);

const Node *diff_review_json(Arena *arena, ReviewItems items);

/* Adds "2 errors", and nothing for none. */
void tally_add(Words *parts, size_t count, const char *one, const char *several);

/* Whether the source code of studies has changed, and how that is shown. */

/* A text of the record, and its place. The text is NULL where the record has none. */
typedef struct {
    const char *text;
    Span span;
} SourceText;

typedef struct {
    Unknown unknown;
    Span span;
} SourceFault;

typedef struct {
    /* From the record. */
    const char *record;
    const Project *project;
    Span span; /* of `source`, or of the first path that has changed */
    SourceText repository, commit, digest, accepted;
    LIST_OF(SourceText) paths;

    bool changed;
    LIST_OF(SourceFault) faults; /* why all or a part cannot be compared */
    const char *new_digest;      /* HEAD's, where it was worked out */
    const char *since;           /* the commit that `changes` start from; NULL if none was found */
    FileChanges changes;         /* these names, and those below, start at the repository's root */
    Words uncommitted, not_counted;
    Unknown status;      /* why `uncommitted` could not be listed */
    bool unmerged;       /* the base lacks its commit */
    const char *recited; /* a file under its paths that a study starts or stops citing, or NULL */

    /* The rest is private. */
    bool is_touched;
    struct Exclusions *own; /* its files, if the policy does not list it; else NULL */
} Staleness;

typedef LIST_OF(Staleness) Stalenesses;

/* The studies of one run. For one thread at a time. */
typedef struct Sources Sources;

/* `repository` is the folder of --repo, or NULL for each record's own. */
Sources *sources_new(Arena *arena, const char *repository);

/* The paths and patterns of a study's own files: its record, evidence, README and plot. They are
 * absolute. Any thread may call it. */
Words sources_own_files(const Record *record);

/* Call it for every record. It keeps nothing of it. */
void sources_note(Sources *sources, const Record *record, Words own_files, bool is_touched);

/* For a study that was edited, added or removed. A file that it starts or stops citing changes the
 * digest of each study that has the file under its paths, so those count as touched too. */
void sources_note_edit(Sources *sources, const Since *since, const char *record, Words own_files);

/* Answers for the valid records that were touched. `base` is a revision, or NULL. */
Stalenesses sources_assess(Sources *sources, Workspace *workspace, const char *base);

/* The same, but each gets the digest that can be accepted, or the faults that forbid it. */
Stalenesses sources_digest(Sources *sources, Workspace *workspace);

/* `unknown_level` is that of an unknown answer. */
void staleness_add_findings(Findings *findings, const Staleness *staleness, Level unknown_level);
void staleness_append_text(GString *out, Arena *arena, const Staleness *staleness, bool colour);
const Node *staleness_json(Arena *arena, const Staleness *staleness);

/* For a step summary. */
void staleness_append_table(GString *out, Arena *arena, Stalenesses all);
