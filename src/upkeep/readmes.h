/* Which sections belong in which README. They are gathered first, since records may share a file.
 */
#pragma once

#include "gate/judgement.h"
#include "project/record.h"
#include "upkeep/readme_file.h"

typedef struct {
    Arena *arena;
    const char *given_file; /* in place of the records' own, or NULL */
    const Source *template; /* or NULL */
    LIST_OF(ReadmeFile *) files;
    GHashTable *by_path, *claims; /* path to file; "id path" to the record that has it */
} Readmes;

Readmes *readmes_new(Arena *arena, const char *given_file, const Source *template);

/* Renders the record's section, in its arena and on any thread. NULL after a finding. */
OwnedSection *readmes_render(const Readmes *readmes, Record *record, const Judgement *judgement);

/* Copies the section to its file's list, unless another record has its id there. */
void readmes_add(Readmes *readmes, Record *record, const OwnedSection *section);

/* A file that no record names may still hold an orphan. Adds those that match the policy's
 * `readme`, or with `since`, those where the change may have left one. */
void readmes_add_unnamed(Readmes *readmes, Workspace *workspace, Since *since, Findings *findings);
