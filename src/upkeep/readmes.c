#include "upkeep/readmes.h"

#include "base/limits.h"
#include "project/discover.h"
#include "project/file.h"
#include "project/path.h"
#include "project/readme_path.h"
#include "report/plot/plot.h"
#include "report/section/section.h"

#include <string.h>

static GHashTable *new_table(Arena *arena, GDestroyNotify free_key) {
    return arena_adopt(arena, g_hash_table_new_full(g_str_hash, g_str_equal, free_key, NULL),
                       (GDestroyNotify)g_hash_table_unref);
}

Readmes *readmes_new(Arena *arena, const char *given_file, const Source *template) {
    Readmes readmes = {arena, given_file, template, .by_path = new_table(arena, NULL),
                       .claims = new_table(arena, NULL)};
    return arena_copy(arena, &readmes, sizeof readmes);
}

static const char *find_readme(const Readmes *readmes, Record *record) {
    const Study *study = record->study;
    if (readmes->given_file)
        return readmes->given_file;
    if (record->readme || study->policy->readme)
        return readme_path(record, &record->findings);
    findings_add(&record->findings, CODE_NO_README, node_find(study->root, "family")->key->span,
                 "skipped: neither the record nor the policy names a README");
    findings_help(&record->findings, "add readme: README.md to either, or use --file");
    policy_apply_severity(study->policy, &record->findings);
    return NULL;
}

/* Empty if the file cannot be read. Whoever goes on to use the file reports that. */
static const char *peek(Arena *arena, const char *path, size_t limit) {
    const Source *source = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                               ? file_read(path, limit, "", &(Findings){.arena = arena})
                               : NULL;
    return source ? source->text : "";
}

/* The plot, or NULL if the file holds it already. */
static const char *plot_if_changed(Arena *arena, const Judgement *judgement, const char *path) {
    GString *old = g_string_append(arena_string(arena), peek(arena, path, LIMIT_MARKDOWN_BYTES));
    if (strchr(old->str, '\r')) /* git may have given it CRLF */
        g_string_replace(old, "\r\n", "\n", 0);
    GString *plot = arena_string(arena);
    report_plot(plot, judgement, &plot_style);
    return g_string_equal(old, plot) ? NULL : plot->str;
}

/* Returns the link to it, or NULL after a finding. */
static const char *add_plot(const Readmes *readmes, Record *record, const Judgement *judgement,
                            OwnedSection *section) {
    const char *name = readme_plot_name(record->arena, record->study);
    g_autofree char *folder = g_path_get_dirname(section->readme);
    const char *path = arena_concat(record->arena, folder, "/", name, NULL);
    if (!readmes->given_file)
        path = path_confine(record->folder, record->folder->current, path,
                            record->study->root->span, &record->findings);
    if (!path)
        return NULL;
    section->plot_path = path;
    section->plot = plot_if_changed(record->arena, judgement, path);
    return name;
}

OwnedSection *readmes_render(const Readmes *readmes, Record *record, const Judgement *judgement) {
    Arena *arena = record->arena;
    OwnedSection *section = ARENA_NEW(arena, OwnedSection, 1);
    if (!(section->readme = find_readme(readmes, record)))
        return NULL;
    const char *link =
        record->study->policy->plot ? add_plot(readmes, record, judgement, section) : NULL;
    GString *text = arena_string(arena);
    report_section(text, judgement, readmes->template, link, &record->findings);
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

static const char *copy(Arena *arena, const char *text) {
    return text ? arena_strdup(arena, text) : NULL;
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
        findings_add(&record->findings, CODE_DUPLICATE_SECTION,
                     (own_id ? own_id : node_get(record->study->root, "family"))->span,
                     "%s has the id \"%s\" in %s too", rival, id, keys[i]);
        findings_help(&record->findings, "give one of the two records an id of its own");
        file->contested = true;
        return;
    }
    *LIST_PUSH(arena, file->sections) =
        (OwnedSection){.id = id,
                       .record = record->path,
                       .readme = file->path,
                       .text = copy(arena, section->text),
                       .plot_path = copy(arena, section->plot_path),
                       .plot = copy(arena, section->plot),
                       .held_back = findings_worst(&record->findings) == LEVEL_ERROR};
}

void readmes_add_unnamed(Readmes *readmes, Workspace *workspace, Since *since, Findings *findings) {
    if (since) {
        Words paths = since_find_readmes(since);
        EACH (path, paths)
            file_at(readmes, *path);
        return;
    }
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
