/* Values out of a benchmark's own output. No I/O. */
#pragma once

#include "base/finding.h"
#include "document/node.h"
#include "study/file_value.h"
#include "study/study.h"

/* Which values of a file are meant: a `tool`, `pointer`, `column` or `match`, with its options.
 * With none of them, the tool is recognised from the file. */
typedef struct Selector Selector;

/* NULL after a finding. It lives in the findings' arena. */
const Selector *selector_new(const Node *map, const Metric *metric, Findings *findings);

/* Whether a selector, as it is written, takes JSON Lines one line after another. That can depend
 * on the `start` of the file; without it, the answer is whether it may. */
bool selector_takes_lines(const Node *map, const Source *start);

/* A file's text, with whatever has been parsed of it so far. */
typedef struct Evidence Evidence;

Evidence *evidence_new(Arena *arena, const Source *source);

/* The way back to a file on the disk. */
typedef struct {
    /* Gives JSON Lines in parts that end where a value does. `*offset` starts at 0, and is the
     * function's own. NULL at the end, and after a finding. The part lives in the findings' arena.
     */
    const Source *(*next_part)(void *file, size_t *offset, Findings *findings);
    const char *(*sha256)(void *file);
} FileAccess;

/* If the source has no text, the file is never held whole: it is for a selector that takes lines.
 */
Evidence *evidence_new_stored(Arena *arena, const Source *source, const FileAccess *access,
                              void *file);

/* Every value of one source, such as the output of a run. They live in the evidence's arena, and
 * `*samples_left` is counted down. Findings stand at the selector and give the place in the file.
 * They quote nothing of it but names, settings, and the fields that tell rows apart. Doubts are
 * findings too. False after an error. */
bool evidence_read(FileValues *values, Evidence *evidence, const Selector *selector,
                   size_t *samples_left, Findings *findings);

/* The same for a record's value. Several files give one sample each, or all their examples.
 * Doubts are left to the gate. */
bool evidence_read_files(FileValues *values, Evidence *const *files, size_t count,
                         const Selector *selector, size_t *samples_left, Findings *findings);

/* The median; or, if a value is not finite, that one. */
double samples_centre(const FileValues *samples);

/* Whether the text only stands for a file in Git LFS; if so, after a finding. */
bool evidence_is_lfs_pointer(const Source *source, Findings *findings);

/* Restates a finding about another file at `span`, with that file's path and position. */
void evidence_report(const Finding *fault, Span span, Findings *findings);
