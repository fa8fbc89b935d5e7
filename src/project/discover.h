/* Finding files: the records under a folder, and what a pattern matches. */
#pragma once

#include "base/text.h"
#include "project/workspace.h"

/* Adds the paths under `base` that `pattern` matches, sorted. `*`, `?` and `[...]` match within a
 * name, and `**` any depth of folders. They pass over hidden names and symbolic links. */
void discover_matches(Words *paths, const char *base, const char *pattern, Findings *findings);

/* The same from a folder, which may be in a commit. The pattern joins the folder's inputs. */
Words discover_files(const Folder *folder, const char *pattern, Findings *findings);

/* The records that the command line's PATHs name, each once; with no PATH, the `records` of the
 * current folder's policy. Each PATH or pattern that yields none is a finding. */
Words discover_records(Workspace *workspace, char *const *paths, size_t count, Findings *findings);

/* The YAML of what may be a record, unchecked. NULL if it cannot be read, or is plainly none. */
const Node *discover_root(Arena *arena, const Snapshot *at, const char *path);

/* Every record of a project: its policy's, or if that lists none, each YAML file that holds a
 * study. */
Words discover_studies(Arena *arena, Workspace *workspace, const Project *project);

/* Whether the policy's `records` would take a file at that absolute path. */
bool discover_lists(const Project *project, const char *path);

/* Whether the PATH or pattern that a `no-records` finding is about would take a file at `path`. */
bool discover_would_find(const Folder *here, const Finding *finding, const char *path);

/* Warns of each record that lies beside `records`, which are the policy's, and is not among them.
 */
void discover_strays(Workspace *workspace, Words records, Findings *findings);
