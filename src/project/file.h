/* Files: found and read on the disk or in a commit, and replaced atomically.
 *
 * `at` is the commit to look in, or NULL for the disk. */
#pragma once

#include "base/finding.h"
#include "history/snapshot.h"

typedef enum { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_LINK, FILE_OTHER } FileKind;

typedef struct {
    FileKind kind;
    size_t size;
} FileInfo;

/* The place of a finding about a whole file or folder, which is not quoted. */
Span file_span(Arena *arena, const char *path);

/* Follows symbolic links. */
FileInfo file_info(const Snapshot *at, const char *path);

/* What is at the path itself, which may be a link. */
FileKind file_kind(const Snapshot *at, const char *path);

/* Like realpath, but the end of the path need not exist, so a dangling link gives its target. Each
 * link on the way is added to `links`, which may be NULL. NULL with errno set. */
char *file_resolve(const Snapshot *at, const char *path, Words *links);

typedef struct {
    const char *name;
    FileKind kind;
} FolderEntry;

typedef LIST_OF(FolderEntry) FolderEntries;

/* In no order, and without "." and "..". Empty after a finding. */
FolderEntries file_list(const Snapshot *at, const char *folder, Findings *findings);

/* A descriptor to read from, which the caller closes; or -1 after a finding. */
int file_open(const Snapshot *at, const char *path, Findings *findings);

/* NULL after a finding. `limit` is in bytes, and `what` names the kind of file that it is for,
 * such as "a record". The text lives in the findings' arena. */
Source *file_read(const char *path, size_t limit, const char *what, Findings *findings);
Source *file_read_at(const Snapshot *at, const char *path, size_t limit, const char *what,
                     Findings *findings);

/* The same for standard input, which findings call "<stdin>". */
Source *file_read_standard_input(size_t limit, const char *what, Findings *findings);

/* Replaces the file, or creates it and its folders. A reader, or a kill, finds the old bytes or
 * the new. Follows a symbolic link, even a dangling one, and keeps the mode. False after a finding,
 * with the file as it was. */
bool file_write(const char *path, const char *bytes, size_t length, Findings *findings);

typedef struct {
    const char *path, *bytes;
    size_t length;
} FileText;

typedef LIST_OF(FileText) FileTexts;

/* The same for several files. None is replaced until all the new bytes are on the disk. */
bool file_write_all(FileTexts files, Findings *findings);

/* Makes other runs wait for this file until the arena ends, and removes what an interrupted one
 * left beside it. The lock is on the folder, which is created, since a write replaces the file.
 * Where the file system has no locks, nothing waits. */
void file_lock(Arena *arena, const char *path);
