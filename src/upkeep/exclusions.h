/* The files of studies: records, evidence, READMEs and plots. They are never source code.
 *
 * A study often lives in the folder that it is about. If its files counted, committing it would
 * make it and its neighbours stale, and no commit could mend that. */
#pragma once

#include "project/record.h"

typedef struct Exclusions Exclusions;

Exclusions *exclusions_new(Arena *arena);

/* Adds one study's files, and keeps nothing of the record. */
void exclusions_add(Exclusions *exclusions, const Record *record);

/* Adds those of all the project's studies, once. It reads the records that were not added. */
void exclusions_complete(Exclusions *exclusions, Workspace *workspace, const Project *project);

/* `path` is absolute and normal. */
bool exclusions_have(const Exclusions *exclusions, const char *path);
