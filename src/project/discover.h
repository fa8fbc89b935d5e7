/* Finding files: the records under a folder, and what a pattern matches. */
#pragma once

#include "base/text.h"
#include "project/workspace.h"

/* Adds the paths under `base` that `pattern` matches, sorted. `*`, `?` and `[...]` match within a
 * name, and `**` any depth of folders. They pass over hidden names and symbolic links. */
void discover_matches(Words *paths, const char *base, const char *pattern, Findings *findings);
Words discover_files(const Folder *folder, const char *pattern, Findings *findings);

/* The records that the command line's PATHs name, each once; with no PATH, the `records` of the
 * current folder's policy. Each PATH or pattern that yields none is a finding. */
Words discover_records(Workspace *workspace, char *const *paths, size_t count, Findings *findings);
