/* Finds each folder's project, and loads its policy once. */
#include "project/project.h"

#include "base/limits.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

/* The nearest folders, at or above one, that hold .git and a policy. Each may be NULL. */
typedef struct {
    const char *git_top, *policy_folder;
    const char *misnamed_policy; /* the nearest such file */
} Surroundings;

static const char *const wrong_policy_names[] = {"studygate.yml", ".studygate.yaml",
                                                 ".studygate.yml", NULL};

bool workspace_is_policy_name(const char *name) {
    return strcmp(name, POLICY_FILE_NAME) == 0 || g_strv_contains(wrong_policy_names, name);
}

struct Workspace {
    Arena *arena; /* like the maps, used only under the lock */
    pthread_mutex_t lock;
    const char *current, *root, *policy_path;
    const Snapshot *snapshot;
    const Schema *record_schema, *policy_schema;
    Project *given_policy;
    GHashTable *folders, *surroundings, *projects;
};

static bool has_entry(const Snapshot *at, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_kind(at, path) != FILE_MISSING;
}

static const char *join(Workspace *workspace, const char *folder, const char *name) {
    return arena_adopt(workspace->arena, g_build_filename(folder, name, NULL), g_free);
}

static const Surroundings *surroundings_of(Workspace *workspace, const char *folder) {
    Surroundings *found = g_hash_table_lookup(workspace->surroundings, folder);
    if (found)
        return found;
    found = ARENA_NEW(workspace->arena, Surroundings, 1);
    g_autofree char *parent = g_path_get_dirname(folder);
    if (strcmp(parent, folder) != 0)
        *found = *surroundings_of(workspace, parent);
    char *kept = arena_strdup(workspace->arena, folder);
    if (has_entry(NULL, folder, ".git"))
        found->git_top = kept;
    if (has_entry(workspace->snapshot, folder, POLICY_FILE_NAME))
        found->policy_folder = kept;
    for (const char *const *name = wrong_policy_names; *name; name++)
        if (has_entry(NULL, folder, *name))
            found->misnamed_policy = join(workspace, folder, *name);
    g_hash_table_insert(workspace->surroundings, kept, found);
    return found;
}

static void load_policy(Workspace *workspace, Project *project, const char *path) {
    const Source *source =
        file_read_at(workspace->snapshot, path, LIMIT_RECORD_BYTES, "a policy", &project->findings);
    if (source && !workspace->policy_schema)
        workspace->policy_schema = schema_built_in(workspace->arena, "schemas/policy.schema.json");
    project->policy =
        source ? policy_load(source, workspace->policy_schema, &project->findings) : NULL;
    if (project->policy)
        policy_apply_severity(project->policy, &project->findings);
}

static const char *shown_policy_path(Workspace *workspace, const char *folder) {
    return path_relative(workspace->arena, workspace->current,
                         join(workspace, folder, POLICY_FILE_NAME));
}

static Project *project_at(Workspace *workspace, const char *root) {
    Project *project = g_hash_table_lookup(workspace->projects, root);
    if (project)
        return project;
    project = ARENA_NEW(workspace->arena, Project, 1);
    *project = (Project){.root = root,
                         .policy = &default_policy,
                         .policy_path = join(workspace, root, POLICY_FILE_NAME),
                         .findings.arena = workspace->arena};
    const Project *given = workspace->given_policy;
    const Node *given_records = given && given->policy ? given->policy->records : NULL;
    if (!given_records && has_entry(workspace->snapshot, root, POLICY_FILE_NAME))
        load_policy(workspace, project, shown_policy_path(workspace, root));
    project->records = given_records     ? given_records
                       : project->policy ? project->policy->records
                                         : NULL;
    if (given) {
        project->policy = given->policy;
        project->policy_path = workspace->policy_path;
        project->findings.count = 0;
    }
    g_hash_table_insert(workspace->projects, (char *)root, project);
    return project;
}

static const char *resolve(Arena *arena, const char *path) {
    return arena_adopt(arena, realpath(path, NULL), free);
}

static Folder *describe_folder(Workspace *workspace, const char *path) {
    const Surroundings *around = surroundings_of(workspace, path);
    const char *nearest = around->policy_folder;
    const char *root = workspace->root   ? workspace->root
                       : around->git_top ? around->git_top
                       : nearest         ? nearest
                                         : path;
    Folder *folder = ARENA_NEW(workspace->arena, Folder, 1);
    *folder = (Folder){.path = path,
                       .project = project_at(workspace, root),
                       .current = workspace->current,
                       .snapshot = workspace->snapshot};
    /* With nothing to mark the root, the misnamed file was meant to. */
    bool has_root = workspace->root || around->git_top || nearest;
    if (around->misnamed_policy && !workspace->given_policy &&
        (!has_root || path_is_within(root, around->misnamed_policy)))
        folder->misnamed_policy =
            path_relative(workspace->arena, workspace->current, around->misnamed_policy);
    if (nearest && strcmp(nearest, root) != 0 && path_is_within(root, nearest)) {
        const char *ignored = shown_policy_path(workspace, nearest);
        if (!workspace->policy_path ||
            g_strcmp0(resolve(workspace->arena, ignored), workspace->policy_path) != 0)
            folder->ignored_policy = ignored;
    }
    return folder;
}

const Folder *workspace_folder(Workspace *workspace, const char *path) {
    pthread_mutex_lock(&workspace->lock);
    Folder *folder = g_hash_table_lookup(workspace->folders, path);
    const Snapshot *at = workspace->snapshot;
    /* In a commit any folder will do, since the current one may be newer. */
    const char *resolved =
        folder || (!at && file_info(NULL, path).kind == FILE_MISSING)
            ? NULL
            : arena_adopt(workspace->arena, file_resolve(at, path, NULL), g_free);
    int cause = errno;
    if (resolved) {
        folder = describe_folder(workspace, resolved);
        g_hash_table_insert(workspace->folders, arena_strdup(workspace->arena, path), folder);
    }
    pthread_mutex_unlock(&workspace->lock);
    errno = cause;
    return folder;
}

const Schema *workspace_record_schema(Workspace *workspace) {
    return workspace->record_schema;
}

const Snapshot *workspace_snapshot(const Workspace *workspace) {
    return workspace->snapshot;
}

static const char *require_folder(const char *path, const char *what, Findings *findings) {
    const char *resolved = resolve(findings->arena, arena_printf(findings->arena, "%s/", path));
    if (!resolved)
        findings_add(findings, CODE_UNREADABLE, file_span(findings->arena, path),
                     "cannot open %s: %s", what, g_strerror(errno));
    return resolved;
}

static Workspace *empty_workspace(Arena *owner) {
    Arena *arena = arena_adopt(owner, arena_new(), (GDestroyNotify)arena_free);
    Workspace *workspace = ARENA_NEW(arena, Workspace, 1);
    *workspace = (Workspace){.arena = arena,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .folders = arena_table(arena),
                             .surroundings = arena_table(arena),
                             .projects = arena_table(arena)};
    return workspace;
}

Workspace *workspace_new(const char *root, const char *policy, Findings *findings) {
    Workspace *workspace = empty_workspace(findings->arena);
    Arena *arena = workspace->arena;
    workspace->current = require_folder(".", "the current folder", findings);
    workspace->root = root ? require_folder(root, "the --root folder", findings) : NULL;
    workspace->record_schema = schema_built_in(arena, "schemas/study.schema.json");
    if (!workspace->current || (root && !workspace->root))
        return NULL;
    if (policy) {
        workspace->given_policy = ARENA_NEW(arena, Project, 1);
        workspace->given_policy->findings.arena = arena;
        workspace->policy_path = resolve(arena, policy);
        load_policy(workspace, workspace->given_policy, policy);
        findings_append(findings, &workspace->given_policy->findings);
    }
    return workspace;
}

Workspace *workspace_at(const Workspace *workspace, const Snapshot *snapshot) {
    Workspace *old = empty_workspace(workspace->arena);
    old->current = workspace->current;
    old->root = workspace->root;
    old->snapshot = snapshot;
    old->record_schema = workspace->record_schema;
    return old;
}
