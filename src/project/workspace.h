/* Which project a folder belongs to, and that project's policy. */
#pragma once

#include "project/file.h"
#include "study/policy.h"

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
