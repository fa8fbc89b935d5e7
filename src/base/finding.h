/* What studygate has to say about its input, kept as data until a report prints it. */
#pragma once

#include "base/codes.h"
#include "base/source.h"

typedef enum { EXIT_WELL = 0, EXIT_NO = 1, EXIT_NO_ANSWER = 2 } ExitCode;

typedef struct {
    Level level;
    Code code;
    bool is_doubt; /* no policy hides it */
    Span span;
    const char *message; /* may hold raw input: printers neutralise it */
    const char *help;    /* or NULL */
} Finding;

/* Of one code, only this many keep their text. findings_sort says how many more there were. */
enum { FINDINGS_SHOWN_OF_A_CODE = 100 };

typedef struct {
    Finding first;
    size_t count;
} FindingTally;

typedef LIST_OF(FindingTally) FindingTallies;

/* Starts as {.arena = arena}. */
typedef struct {
    Arena *arena;
    Finding *items;
    size_t count;
    FindingTallies tallies;
} Findings;

/* At the code's level. The result is good until the next is added, and its level may be changed. */
Finding *findings_add(Findings *findings, Code code, Span span, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Sets the help line of the finding that was added last. */
void findings_help(Findings *findings, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Borrows their texts. */
void findings_append(Findings *findings, const Findings *more);

/* Puts them in order of file and place, without repeats or those that are off. Those beyond
 * the cap become one finding of the same code and level, so the exit code stays. */
void findings_sort(Findings *findings);

Level findings_worst(const Findings *findings);

/* With `strict`, a warning is a no. */
ExitCode findings_exit_code(const Findings *findings, bool strict);

/* Whether the source is UTF-8 without NUL; if not, adds a finding at the first bad byte. */
bool findings_require_utf8(Findings *findings, const Source *source);
