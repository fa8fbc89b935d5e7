/* The one table of codes. Each has an entry in docs/findings.md. */
#pragma once

#include <stdbool.h>

typedef enum {
    LEVEL_OFF, /* no finding: the verdict's own lines tell it */
    LEVEL_NOTE,
    LEVEL_WARNING,
    LEVEL_ERROR,   /* understood, and the answer is no */
    LEVEL_INVALID, /* no answer; printed as "error" too */
} Level;

/* What a remark does to a candidate, from the least to the gravest. */
typedef enum {
    EFFECT_NONE,      /* the gate makes no remark of this code */
    EFFECT_NOTE,      /* worth knowing, and it stops nothing */
    EFFECT_EXCEPTION, /* accepted, with its reason */
    EFFECT_OPEN,      /* it makes a ship inconclusive */
    EFFECT_FAILS,
    EFFECT_DOUBT, /* only in this table: open, or an exception once it is accepted */
} Effect;

/* ROW(constant, name, level, effect) */
#define CODES(ROW)                                                                                 \
    ROW(SYNTAX, "syntax", INVALID, NONE)                                                           \
    ROW(ENCODING, "encoding", INVALID, NONE)                                                       \
    ROW(DUPLICATE_KEY, "duplicate-key", INVALID, NONE)                                             \
    ROW(UNKNOWN_KEY, "unknown-key", INVALID, NONE)                                                 \
    ROW(MISSING_KEY, "missing-key", INVALID, NONE)                                                 \
    ROW(BAD_VALUE, "bad-value", INVALID, NONE)                                                     \
    ROW(BAD_UNIT, "bad-unit", INVALID, NONE)                                                       \
    ROW(UNKNOWN_ID, "unknown-id", INVALID, NONE)                                                   \
    ROW(DUPLICATE_ID, "duplicate-id", INVALID, NONE)                                               \
    ROW(BAD_ROLE, "bad-role", INVALID, NONE)                                                       \
    ROW(BAD_ROW, "bad-row", INVALID, NONE)                                                         \
    ROW(DUPLICATE_ROW, "duplicate-row", INVALID, NONE)                                             \
    ROW(BAD_RULE, "bad-rule", INVALID, NONE)                                                       \
    ROW(BAD_WAIVER, "bad-waiver", INVALID, NONE)                                                   \
    ROW(BAD_THRESHOLD, "bad-threshold", INVALID, NONE)                                             \
    ROW(LIMIT, "limit", INVALID, NONE)                                                             \
    ROW(UNREADABLE, "unreadable", INVALID, NONE)                                                   \
    ROW(UNWRITABLE, "unwritable", INVALID, NONE)                                                   \
    ROW(OUTSIDE_PROJECT, "outside-project", INVALID, NONE)                                         \
    ROW(NO_RECORDS, "no-records", INVALID, NONE)                                                   \
    ROW(BAD_SELECTOR, "bad-selector", INVALID, NONE)                                               \
    ROW(NO_VALUE, "no-value", INVALID, NONE)                                                       \
    ROW(AMBIGUOUS_NAME, "ambiguous-name", INVALID, NONE)                                           \
    ROW(MISSING_COLUMN, "missing-column", INVALID, NONE)                                           \
    ROW(BAD_MEASURE, "bad-measure", INVALID, NONE)                                                 \
    ROW(BAD_CHECKPOINT, "bad-checkpoint", INVALID, NONE)                                           \
    ROW(STALE_UNKNOWN, "stale-unknown", INVALID, NONE)                                             \
    ROW(BAD_MARKER, "bad-marker", INVALID, NONE)                                                   \
    ROW(DUPLICATE_SECTION, "duplicate-section", INVALID, NONE)                                     \
    ROW(REPEATED_ID, "repeated-id", INVALID, NONE)                                                 \
    ROW(NO_BASE, "no-base", INVALID, NONE)                                                         \
    ROW(DECISION_MISMATCH, "decision-mismatch", ERROR, NONE)                                       \
    ROW(POLICY_OVERRIDE, "policy-override", ERROR, NONE)                                           \
    ROW(NEEDLESS_WAIVER, "needless-waiver", ERROR, NONE)                                           \
    ROW(NOT_SHIP, "not-ship", ERROR, NONE)                                                         \
    ROW(NEVER_MATCHES, "never-matches", ERROR, NONE)                                               \
    ROW(STRAY_RECORD, "stray-record", ERROR, NONE)                                                 \
    ROW(POLICY_IGNORED, "policy-ignored", ERROR, NONE)                                             \
    ROW(STALE_STUDY, "stale-study", ERROR, NONE)                                                   \
    ROW(LOOSENED, "loosened", ERROR, NONE)                                                         \
    ROW(NOT_REMEASURED, "not-remeasured", ERROR, NONE)                                             \
    ROW(TITLE_MISMATCH, "title-mismatch", ERROR, NONE)                                             \
    ROW(STALE_README, "stale-readme", ERROR, NONE)                                                 \
    ROW(EDITED_SECTION, "edited-section", ERROR, NONE)                                             \
    ROW(BAD_DESCRIPTION, "bad-description", ERROR, NONE)                                           \
    ROW(ORPHAN_SECTION, "orphan-section", ERROR, NONE)                                             \
    ROW(TABLE_COLUMNS, "table-columns", ERROR, NONE)                                               \
    ROW(UNCLOSED_FENCE, "unclosed-fence", ERROR, NONE)                                             \
    ROW(UNCLOSED_COMMENT, "unclosed-comment", ERROR, NONE)                                         \
    ROW(UNCLOSED_HTML, "unclosed-html", ERROR, NONE)                                               \
    ROW(TRAILING_WHITESPACE, "trailing-whitespace", ERROR, NONE)                                   \
    ROW(CONFLICT_MARKER, "conflict-marker", ERROR, NONE)                                           \
    ROW(RUN_FAILED, "run-failed", OFF, FAILS)                                                      \
    ROW(NOT_FINITE, "not-finite", OFF, FAILS)                                                      \
    ROW(CHECK_FAILED, "check-failed", OFF, FAILS)                                                  \
    ROW(BEYOND_LIMIT, "beyond-limit", OFF, FAILS)                                                  \
    ROW(NO_RULE, "no-rule", OFF, OPEN)                                                             \
    ROW(NOT_MEASURED, "not-measured", OFF, OPEN)                                                   \
    ROW(SET_ASIDE, "set-aside", WARNING, OPEN)                                                     \
    ROW(SAME_EVIDENCE, "same-evidence", WARNING, NONE)                                             \
    ROW(OUTDATED, "outdated", WARNING, NONE)                                                       \
    ROW(UNLIKE_RUNS, "unlike-runs", WARNING, NONE)                                                 \
    ROW(MEDIAN_HIDES, "median-hides", WARNING, NONE)                                               \
    ROW(UNJUDGED, "unjudged", WARNING, DOUBT)                                                      \
    ROW(OTHER_BASELINE, "other-baseline", WARNING, DOUBT)                                          \
    ROW(RELAXED, "relaxed", WARNING, DOUBT)                                                        \
    ROW(LOOSE_LIMIT, "loose-limit", WARNING, DOUBT)                                                \
    ROW(HIDDEN_FAILURE, "hidden-failure", WARNING, DOUBT)                                          \
    ROW(PARTIAL, "partial", WARNING, DOUBT)                                                        \
    ROW(AVERAGED, "averaged", WARNING, DOUBT)                                                      \
    ROW(NO_GAIN, "no-gain", WARNING, DOUBT)                                                        \
    ROW(FASTER_ALTERNATIVE, "faster-alternative", WARNING, DOUBT)                                  \
    ROW(WIDE_FLOOR, "wide-floor", WARNING, DOUBT)                                                  \
    ROW(BROKEN_BASELINE, "broken-baseline", WARNING, DOUBT)                                        \
    ROW(IMPLAUSIBLE, "implausible", WARNING, DOUBT)                                                \
    ROW(WRONG_DIRECTION, "wrong-direction", WARNING, DOUBT)                                        \
    ROW(MIXED_ROWS, "mixed-rows", WARNING, DOUBT)                                                  \
    ROW(EMPTY_CELLS, "empty-cells", WARNING, DOUBT)                                                \
    ROW(UNLIKE_SETUP, "unlike-setup", WARNING, DOUBT)                                              \
    ROW(UNSYNCHRONIZED, "unsynchronized", WARNING, DOUBT)                                          \
    ROW(THIN_MARGIN, "thin-margin", WARNING, DOUBT)                                                \
    ROW(WITHIN_NOISE, "within-noise", WARNING, DOUBT)                                              \
    ROW(FEW_SAMPLES, "few-samples", WARNING, DOUBT)                                                \
    ROW(STALLS, "stalls", WARNING, DOUBT)                                                          \
    ROW(NO_FORMAT, "no-format", WARNING, DOUBT)                                                    \
    ROW(NO_ORIGIN, "no-origin", WARNING, DOUBT)                                                    \
    ROW(UNFINISHED, "unfinished", WARNING, DOUBT)                                                  \
    ROW(CHANGED_COMMAND, "changed-command", WARNING, DOUBT)                                        \
    ROW(SAME_BUILD, "same-build", WARNING, DOUBT)                                                  \
    ROW(RETIRED, "retired", WARNING, DOUBT)                                                        \
    ROW(OVERRIDDEN, "overridden", WARNING, EXCEPTION)                                              \
    ROW(WAIVED, "waived", NOTE, EXCEPTION)                                                         \
    ROW(NARROWED, "narrowed", NOTE, EXCEPTION)                                                     \
    ROW(UNGATED, "ungated", NOTE, EXCEPTION)                                                       \
    ROW(TYPED_FIGURE, "typed-figure", OFF, NOTE)                                                   \
    ROW(EARLIER_POLICY, "earlier-policy", OFF, NOTE)                                               \
    ROW(UNREADABLE_BASE, "unreadable-base", WARNING, NONE)                                         \
    ROW(UNCHECKED, "unchecked", WARNING, NONE)                                                     \
    ROW(TIMING_CONTRACT, "timing-contract", WARNING, NONE)                                         \
    ROW(CLOSES_ISSUE, "closes-issue", WARNING, NONE)                                               \
    ROW(NEEDLESS_OVERRIDE, "needless-override", WARNING, NONE)                                     \
    ROW(CLAIM_UNSUPPORTED, "claim-unsupported", WARNING, NONE)                                     \
    ROW(CLAIM_UNSCOPED, "claim-unscoped", WARNING, NONE)                                           \
    ROW(SPLIT_TOTAL, "split-total", WARNING, NONE)                                                 \
    ROW(RECIPE_BLOCK, "recipe-block", WARNING, NONE)                                               \
    ROW(RECIPE_CALIBRATION, "recipe-calibration", WARNING, NONE)                                   \
    ROW(UNUSED, "unused", WARNING, NONE)                                                           \
    ROW(CUT_VALUE, "cut-value", WARNING, NONE)                                                     \
    ROW(UNMERGED_COMMIT, "unmerged-commit", WARNING, NONE)                                         \
    ROW(STALE_INDEX, "stale-index", WARNING, NONE)                                                 \
    ROW(ADDED_BLOCK, "added-block", WARNING, NONE)                                                 \
    ROW(UNCOMMITTED, "uncommitted", NOTE, NONE)                                                    \
    ROW(NO_README, "no-readme", NOTE, NONE)

#define CODE_CONSTANT(constant, name, level, effect) CODE_##constant,
typedef enum { CODES(CODE_CONSTANT) CODE_COUNT } Code;

const char *code_name(Code code);
Level code_level(Code code);
Effect code_effect(Code code);

/* CODE_COUNT if no code has that name. */
Code code_find(const char *name);

const char *level_name(Level level);
