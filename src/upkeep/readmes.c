#include "upkeep/readmes.h"

#include "project/discover.h"
#include "project/path.h"
#include "project/readme_path.h"
#include "report/plot/plot.h"
#include "report/section/section.h"

static GHashTable *new_table(Arena *arena) {
    return arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal),
                       (GDestroyNotify)g_hash_table_unref);
}

Readmes *readmes_new(Arena *arena, const char *given_file, const Source *template) {
    Readmes readmes = {arena, given_file, template, {0}, new_table(arena), new_table(arena)};
    return arena_copy(arena, &readmes, sizeof readmes);
}

static const char *find_readme(const Readmes *readmes, Record *record) {
    const Study *study = record->study;
    if (readmes->given_file)
        return readmes->given_file;
    if (record->readme || study->policy->readme)
        return readme_path(record, &record->findings);
    findings_add(&record->findings, LEVEL_NOTE, "no-readme",
                 node_find(study->root, "family")->key->span,
                 "skipped: neither the record nor the policy names a README");
    findings_help(&record->findings, "add readme: README.md to either, or use --file");
    policy_apply_severity(study->policy, &record->findings);
    return NULL;
}

/* Returns the link to it, or NULL after a finding. */
static const char *draw_plot(const Readmes *readmes, Record *record, const Judgement *judgement,
                             OwnedSection *section) {
    const char *name = readme_plot_name(record->arena, record->study);
    g_autofree char *folder = g_path_get_dirname(section->readme);
    const char *path = arena_concat(record->arena, folder, "/", name, NULL);
    if (!readmes->given_file)
        path = path_confine(record->folder, record->folder->current, path,
                            record->study->root->span, &record->findings);
    GString *plot = arena_string(record->arena);
    report_plot(plot, judgement);
    section->plot_path = path;
    section->plot = plot->str;
    return path ? name : NULL;
}

OwnedSection *readmes_render(const Readmes *readmes, Record *record, const Judgement *judgement) {
    OwnedSection *section = ARENA_NEW(record->arena, OwnedSection, 1);
    if (!(section->readme = find_readme(readmes, record)))
        return NULL;
    const char *link =
        record->study->policy->plot ? draw_plot(readmes, record, judgement, section) : NULL;
    GString *text = arena_string(record->arena);
    report_section(text, judgement, LAYOUT_1, readmes->template, link, &record->findings);
    section->text = text->str;
    return findings_worst(&record->findings) == LEVEL_INVALID ? NULL : section;
}

static ReadmeFile *file_at(Readmes *readmes, const char *path) {
    ReadmeFile *file = g_hash_table_lookup(readmes->by_path, path);
    if (!file) {
        file = *LIST_PUSH(readmes->arena, readmes->files) =
            ARENA_NEW(readmes->arena, ReadmeFile, 1);
        file->path = arena_strdup(readmes->arena, path);
        g_hash_table_insert(readmes->by_path, (char *)file->path, file);
    }
    return file;
}

void readmes_add(Readmes *readmes, Record *record, const OwnedSection *section) {
    Arena *arena = readmes->arena;
    const char *id = arena_strdup(arena, record->study->id);
    ReadmeFile *file = file_at(readmes, section->readme);
    /* READMEs in one folder share its plots. */
    const char *keys[] = {file->path, section->plot_path};
    for (size_t i = 0; i < G_N_ELEMENTS(keys) && keys[i]; i++) {
        char *key = arena_concat(arena, id, " ", keys[i], NULL);
        const char *rival = g_hash_table_lookup(readmes->claims, key);
        if (!rival) {
            g_hash_table_insert(readmes->claims, key, (char *)record->path);
            continue;
        }
        const Node *own_id = node_get(record->study->root, "id");
        findings_add(&record->findings, LEVEL_INVALID, "duplicate-section",
                     (own_id ? own_id : node_get(record->study->root, "family"))->span,
                     "%s has the id \"%s\" in %s too", rival, id, keys[i]);
        findings_help(&record->findings, "give one of the two records an id of its own");
        file->contested = true;
        return;
    }
    *LIST_PUSH(arena, file->sections) =
        (OwnedSection){id,
                       record->path,
                       file->path,
                       arena_strdup(arena, section->text),
                       section->plot ? arena_strdup(arena, section->plot_path) : NULL,
                       section->plot ? arena_strdup(arena, section->plot) : NULL,
                       findings_worst(&record->findings) == LEVEL_ERROR};
}

void readmes_add_policy_files(Readmes *readmes, Workspace *workspace, Findings *findings) {
    const Folder *here = workspace_folder(workspace, ".");
    const Node *pattern = here->project->policy->readme;
    Words matches = {.arena = readmes->arena};
    if (pattern)
        discover_matches(&matches, here->project->root,
                         readme_for_family(readmes->arena, pattern, "*"), findings);
    EACH (match, matches) {
        const char *path = path_confine(here, here->project->root, *match, pattern->span, findings);
        if (path)
            file_at(readmes, path);
    }
}
