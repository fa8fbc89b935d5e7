/* Whole files, read within a limit and replaced atomically. */
#pragma once

#include "base/finding.h"

/* The files of one commit. Wherever one is asked for, NULL stands for the disk. */
typedef struct Snapshot Snapshot;

typedef struct {
    enum { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_LINK, FILE_OTHER } kind;
    size_t size;
} FileInfo;

/* Follows symbolic links. */
FileInfo file_info(const Snapshot *at, const char *path);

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
 * the new. Follows a symbolic link and keeps the mode. False after a finding, with the file as it
 * was. */
bool file_write(const char *path, const char *bytes, size_t length, Findings *findings);
