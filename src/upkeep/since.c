/* Which studies were touched since a commit, which are gone, and which sections they left. */
#include "upkeep/upkeep.h"

#include "base/limits.h"

static char *absolute(const Since *since, const char *path) {
    return g_canonicalize_filename(path, since->current);
}

static Identity identify(const Since *since, Arena *arena, const Folder *folder, const char *path,
                         const Node *root) {
    const char *family = node_get_text(root, "family"), *id = node_get_text(root, "id");
    Identity identity = {path, family, id ? id : family, NULL};
    if (!family || !folder)
        return identity;
    const Project *project = folder->project;
    const char *own = node_get_text(root, "readme");
    Findings ignored = {.arena = arena};
    if (since->given_readme)
        identity.readme = since->given_readme;
    else if (own)
        identity.readme = path_confine(folder, folder->path, own, root->span, &ignored);
    else if (project->policy && project->policy->readme)
        identity.readme = path_confine(folder, project->root,
                                       readme_for_family(arena, project->policy->readme, family),
                                       root->span, &ignored);
    return identity;
}

/* Without loading the record. */
static Identity identify_in(const Since *since, Workspace *workspace, const char *path) {
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(Arena) scratch = arena_new();
    Identity found = identify(since, scratch, workspace_folder(workspace, parent), path,
                              discover_root(scratch, workspace_snapshot(workspace), path));
    const char **texts[] = {&found.family, &found.id, &found.readme};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = *texts[i] ? arena_strdup(since->arena, *texts[i]) : NULL;
    return found;
}

static bool meets_a_change(const Since *since, const char *pattern) {
    if (snapshot_find(since->snapshot, pattern))
        return true;
    EACH (change, since->snapshot->changes)
        if (path_meets_pattern((*change)->path, pattern))
            return true;
    return false;
}

bool since_touches_file(const Since *since, const char *path) {
    g_autoptr(Arena) arena = arena_new();
    Words way = {.arena = arena};
    g_autofree char *resolved = file_resolve(NULL, path, &way);
    EACH (link, way)
        if (meets_a_change(since, *link))
            return true;
    return !resolved || !path_is_within(since->snapshot->top, resolved) ||
           meets_a_change(since, resolved);
}

static bool touches_in(const Since *since, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return since_touches_file(since, path);
}

static bool touches_study(const Since *since, const Record *record, const char *readme) {
    /* Nothing is known of a record that git does not see, and that must not hide it. */
    if (!record->folder || !path_is_within(since->snapshot->top, record->folder->path) ||
        file_info(NULL, record->path).kind != FILE_REGULAR ||
        since_touches_file(since, record->path))
        return true;
    EACH (input, *record->folder->inputs)
        if (meets_a_change(since, *input))
            return true;
    if (!readme)
        return false;
    if (since->given_readme && since_touches_file(since, since->given_readme))
        return true;
    const Policy *policy = record->study ? record->study->policy : &default_policy;
    g_autofree char *folder = g_path_get_dirname(readme);
    return (policy->template &&
            touches_in(since, record->folder->project->root, policy->template->text)) ||
           (policy->plot &&
            touches_in(since, folder, readme_plot_name(record->arena, record->study)));
}

bool since_touches_policy(const Since *since, const Project *project) {
    if (project == since->main_project)
        return since->main_policy_touched;
    g_autofree char *own = g_build_filename(project->root, POLICY_FILE_NAME, NULL);
    return g_strcmp0(project->policy_path, own) != 0 || since_touches_file(since, own);
}

static bool touches_source(const Since *since, const Node *root) {
    NODE_EACH_ITEM (item, node_get(node_get(root, "source"), "paths")) {
        g_autofree char *joined = g_build_filename(since->snapshot->top, node_text(item), NULL);
        g_autofree char *path = absolute(since, joined);
        if (meets_a_change(since, path))
            return true;
    }
    return false;
}

Touch since_touch(const Since *since, const Record *record) {
    const Node *root =
        record->study ? record->study->root : discover_root(record->arena, NULL, record->path);
    /* This adds the README to the inputs. */
    Identity identity = identify(since, record->arena, record->folder, record->path, root);
    return (Touch){identity, touches_study(since, record, identity.readme),
                   record->folder && since_touches_policy(since, record->folder->project),
                   touches_source(since, root)};
}

static bool was_a_record(const Since *since, const char *path) {
    g_autofree char *key = absolute(since, path);
    if (g_hash_table_contains(since->old_records, key))
        return true;
    /* An older file is a new study only when the project's policy has begun to list it. */
    return file_info(since->snapshot, path).kind == FILE_REGULAR &&
           (g_hash_table_size(since->old_records) == 0 || !since->main_policy_touched);
}

const char *since_old_path(const Since *since, Identity identity) {
    if (was_a_record(since, identity.path))
        return identity.path;
    const char *found = NULL;
    EACH (old, since->gone) {
        if (!old->family || g_strcmp0(old->family, identity.family) != 0 ||
            g_strcmp0(old->id, identity.id) != 0)
            continue;
        if (found)
            return NULL;
        found = old->path;
    }
    return found;
}

static char *section_key(Arena *arena, const char *readme, const char *id) {
    return arena_concat(arena, id, " ", readme, NULL);
}

static void note_readme(Since *since, const char *path) {
    g_hash_table_add(since->named_readmes, arena_strdup(since->arena, path));
    words_add(&since->readmes, path);
}

static void note_old_section(Since *since, Identity old) {
    if (!old.readme || file_info(NULL, old.readme).kind != FILE_REGULAR)
        return;
    g_hash_table_add(since->old_sections, section_key(since->arena, old.readme, old.id));
    note_readme(since, old.readme);
}

void since_note_section(Since *since, Identity identity, bool touched) {
    if (touched)
        note_old_section(since, identify_in(since, since->then, identity.path));
    if (identity.id)
        g_hash_table_add(since->ids, arena_strdup(since->arena, identity.id));
    if (!identity.readme)
        return;
    g_hash_table_add(since->sections, section_key(since->arena, identity.readme, identity.id));
    g_hash_table_add(since->named_readmes, arena_strdup(since->arena, identity.readme));
}

/* Whether a record that is gone had the id, and none has it now. */
static bool is_lost(const Since *since, const char *id) {
    EACH (old, since->gone)
        if (g_strcmp0(old->id, id) == 0)
            return !g_hash_table_contains(since->ids, id);
    return false;
}

static bool has_lost_marker(const Since *since, const char *path) {
    g_autoptr(Arena) arena = arena_new();
    const Source *source = file_read(path, LIMIT_MARKDOWN_BYTES, "", &(Findings){.arena = arena});
    EACH (old, since->gone)
        if (source && old->id && !g_hash_table_contains(since->ids, old->id) &&
            strstr(source->text, arena_concat(arena, "studygate:begin ", old->id, NULL)))
            return true;
    return false;
}

/* A record that the operands leave out may have the id of one that is gone. */
static void note_other_records(Since *since) {
    Words paths = discover_records(since->now, NULL, 0, &(Findings){.arena = since->arena});
    EACH (path, paths)
        since_note_section(since, identify_in(since, since->now, *path), false);
}

Words since_find_readmes(Since *since) {
    if (since->gone.count == 0 || since->given_readme)
        return since->readmes;
    if (!since->whole_project)
        note_other_records(since);
    g_autoptr(GRegex) markdown =
        g_regex_new("\\.(mdx?|markdown)$", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    Words files = snapshot_current_files(since->snapshot, since->arena);
    EACH (path, files)
        if (g_regex_match(markdown, *path, 0, NULL) && path_is_within(since->root, *path) &&
            file_kind(NULL, *path) == FILE_REGULAR && has_lost_marker(since, *path))
            words_add(&since->readmes, path_relative(since->arena, since->current, *path));
    return since->readmes;
}

bool since_is_orphan(const Since *since, const char *readme, const char *id) {
    g_autoptr(Arena) arena = arena_new();
    const char *key = section_key(arena, readme, id);
    /* In a file that --file fills, the other sections may be of records that were not read. */
    bool all_known = since->whole_project && !since->given_readme &&
                     g_hash_table_contains(since->named_readmes, readme);
    return !g_hash_table_contains(since->sections, key) &&
           (all_known || g_hash_table_contains(since->old_sections, key) || is_lost(since, id));
}

/* A section may also have been pasted into a README that no record names. */
static void list_changed_readmes(Since *since, const Folder *here) {
    const Project *project = here->project;
    if (!since->whole_project || since->given_readme || !project->policy ||
        !project->policy->readme)
        return;
    Findings ignored = {.arena = since->arena};
    const Node *pattern = project->policy->readme;
    Words matches = {.arena = since->arena};
    discover_matches(&matches, project->root, readme_for_family(since->arena, pattern, "*"),
                     &ignored);
    EACH (match, matches) {
        const char *path = since->main_policy_touched || since_touches_file(since, *match)
                               ? path_confine(here, project->root, *match, pattern->span, &ignored)
                               : NULL;
        if (path)
            note_readme(since, path);
    }
}

static void list_old_records(Since *since, const SinceRequest *request) {
    Findings ignored = {.arena = since->arena};
    Words old = discover_records(since->then, request->operands, request->operand_count, &ignored);
    g_autoptr(GHashTable) present = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (path, request->records)
        if (since->whole_project || file_kind(NULL, *path) != FILE_MISSING)
            g_hash_table_add(present, absolute(since, *path));
    EACH (path, old) {
        /* An operand is listed whether or not it exists. */
        if (!since->whole_project && file_info(since->snapshot, *path).kind != FILE_REGULAR)
            continue;
        char *key = arena_adopt(since->arena, absolute(since, *path), g_free);
        g_hash_table_add(since->old_records, key);
        if (g_hash_table_contains(present, key) ||
            !(since->main_policy_touched || since_touches_file(since, *path)))
            continue;
        Identity gone = *LIST_PUSH(since->arena, since->gone) =
            identify_in(since, since->then, *path);
        note_old_section(since, gone);
    }
    if (!since->whole_project || !since->main_policy_touched)
        return;
    /* The new policy may also leave out a record that comes with it. */
    const Project *old_project = workspace_folder(since->then, ".")->project;
    EACH (change, since->snapshot->changes) {
        const char *path = (*change)->path;
        if (!(*change)->type && !g_hash_table_contains(present, path) &&
            discover_lists(old_project, path))
            *LIST_PUSH(since->arena, since->gone) =
                (Identity){.path = path_relative(since->arena, since->current, path)};
    }
}

/* Such a record would pass unread, or seem deleted. */
static bool report_left_out_records(const Since *since, const Folder *here, Findings *findings) {
    size_t before = findings->count;
    EACH (change, since->snapshot->changes) {
        const char *path = (*change)->path;
        if (!(*change)->left_out || !(discover_lists(here->project, path) ||
                                      g_strcmp0(path, here->project->policy_path) == 0))
            continue;
        const char *shown = path_relative(since->arena, here->current, path);
        findings_add(findings, CODE_UNREADABLE, file_span(since->arena, shown),
                     "this file has changed, but the sparse checkout leaves it out");
        findings_help(
            findings,
            "add its folder with git sparse-checkout add, or to sparse-checkout in the workflow");
    }
    return findings->count > before;
}

/* The nearest folder that is there, at or above the first operand. */
static const char *starting_folder(Arena *arena, const Folder *here, const SinceRequest *request) {
    const char *path = request->operand_count ? request->operands[0] : here->project->root;
    while (file_info(NULL, path).kind != FILE_FOLDER)
        path = arena_adopt(arena, g_path_get_dirname(path), g_free);
    return path;
}

Since *since_open(Workspace *workspace, SinceRequest request, Findings *findings) {
    Arena *arena = findings->arena;
    const Folder *here = workspace_folder(workspace, ".");
    Unknown unknown;
    const char *start = starting_folder(arena, here, &request);
    const Snapshot *snapshot =
        snapshot_open(arena, start, request.revision, request.merge_base, &unknown);
    if (!snapshot) {
        unknown_report(findings, CODE_NO_BASE, file_span(arena, "."), unknown);
        return NULL;
    }
    Since *since = ARENA_NEW(arena, Since, 1);
    *since = (Since){.snapshot = snapshot,
                     .now = workspace,
                     .then = workspace_at(workspace, snapshot),
                     .readmes.arena = arena,
                     .arena = arena,
                     .current = here->current,
                     .root = workspace_folder(workspace, start)->project->root,
                     .given_readme = request.readme,
                     .whole_project = request.operand_count == 0,
                     .old_records = arena_table(arena),
                     .old_sections = arena_table(arena),
                     .sections = arena_table(arena),
                     .ids = arena_table(arena),
                     .named_readmes = arena_table(arena)};
    since->main_policy_touched = since_touches_policy(since, here->project);
    since->main_project = here->project;
    if (since->whole_project && report_left_out_records(since, here, findings))
        return NULL;
    /* An invalid policy lists no record, and yet none is gone. */
    if (here->project->policy || !since->whole_project)
        list_old_records(since, &request);
    list_changed_readmes(since, here);
    return since;
}
