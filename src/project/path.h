/* Paths that a record or a policy names, held inside the project. */
#pragma once

#include "project/workspace.h"

/* Resolves `name` against `base` (absolute: the folder's path, or its project's root). With
 * symbolic links resolved it must lie inside the root and outside .git, and be a regular file if it
 * exists. Returns the resolved path from the current folder, so that one file has one name; or
 * NULL after a finding at `span`. */
const char *path_confine(const Folder *folder, const char *base, const char *name, Span span,
                         Findings *findings);

/* The way from one absolute, normal path (a folder) to another: "../a/b", or ".". */
const char *path_relative(Arena *arena, const char *from, const char *to);

/* Whether absolute `path` is `folder` or lies under it. */
bool path_is_within(const char *folder, const char *path);

/* In a pattern, `*`, `?` and `[...]` match within a name, and `**` any depth of folders. They pass
 * over hidden names. Below, the pattern and the path are both normal, and start at one folder. */

bool path_matches(const char *pattern, const char *path);

/* Whether it matches `path` or a folder above it. Here hidden names match too. */
bool path_is_covered(const char *pattern, const char *path);

/* Whether it matches `path` or a folder above it, or leads through it as through a submodule. */
bool path_meets_pattern(const char *path, const char *pattern);
