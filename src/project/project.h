/* A project on the disk or in a commit: its files, its policy, its paths and its records. */
#pragma once

#include "base/finding.h"
#include "history/history.h"
#include "study/load/load.h"

/* Files: found and read on the disk or in a commit, and replaced atomically.
 *
 * `at` is the commit to look in, or NULL for the disk. */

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

/* The same, and sets `*kind` to what is there. */
char *file_resolve_kind(const Snapshot *at, const char *path, Words *links, FileKind *kind);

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

/* Which project a folder belongs to, and that project's policy. */

#define POLICY_FILE_NAME "studygate.yaml"

typedef struct {
    const char *root;        /* absolute, with symbolic links resolved */
    const Policy *policy;    /* NULL when the file is invalid */
    const char *policy_path; /* absolute: the file that it is, or would be, read from */
    const Node *records;     /* the policy's; under a --policy that lists none, the project's own */
    Findings findings;       /* about its studygate.yaml; whoever prints them empties the list */
} Project;

/* A folder, and the project that it belongs to. */
typedef struct {
    const char *path; /* absolute, with symbolic links resolved */
    Project *project;
    const char *ignored_policy;  /* a studygate.yaml between here and the root, or NULL */
    const char *misnamed_policy; /* a studygate.yml or the like, here or above; or NULL */
    const char *current;         /* the process's folder, which shown paths start from */
    const Snapshot *snapshot;    /* where its files are read from; NULL for the disk */
    Words *inputs; /* in a record's own copy: each path, link and pattern that it names, absolute */
} Folder;

/* Remembers folders and policies for one run. Any number of threads may use it. */
typedef struct Workspace Workspace;

/* `root` and `policy` are what --root and --policy name, or NULL. NULL after a finding. It lives in
 * the findings' arena. */
Workspace *workspace_new(const char *root, const char *policy, Findings *findings);

/* The same projects as they were in a commit, each with the policy that it had there. */
Workspace *workspace_at(const Workspace *workspace, const Snapshot *snapshot);

/* Whether the name is the policy's, or a near miss such as studygate.yml. */
bool workspace_is_policy_name(const char *name);

/* NULL, with errno set, when the folder does not exist. */
const Folder *workspace_folder(Workspace *workspace, const char *path);

const Schema *workspace_record_schema(Workspace *workspace);
const Snapshot *workspace_snapshot(const Workspace *workspace);

/* Paths that a record or a policy names, held inside the project. */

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

/* Finding files: the records under a folder, and what a pattern matches. */

/* Adds the paths under `base` that `pattern` matches, sorted. Wildcards pass over links too. */
void discover_matches(Words *paths, const char *base, const char *pattern, Findings *findings);

/* The same from a folder, which may be in a commit. The pattern joins the folder's inputs. */
Words discover_files(const Folder *folder, const char *pattern, Findings *findings);

/* The records that the command line's PATHs name, each once; with no PATH, the `records` of the
 * current folder's policy. Each PATH or pattern that yields none is a finding. */
Words discover_records(Workspace *workspace, char *const *paths, size_t count, Findings *findings);

/* A record's YAML alone, unchecked, which needs no evidence. NULL if even that cannot be read. */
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
