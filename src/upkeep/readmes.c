/* Which sections belong in which file. */
#include "upkeep/readmes.h"

#include "base/limits.h"
#include "report/plot/plot.h"
#include "report/section/section.h"

#include <string.h>

Readmes *readmes_new(Arena *arena, ReadmeOptions options) {
    Readmes readmes = {arena, options, .by_path = arena_table(arena), .claims = arena_table(arena),
                       .index = report_index_new(arena, INDEX_MARKDOWN)};
    return arena_copy(arena, &readmes, sizeof readmes);
}

/* The file that a key of the policy names. NULL without the key, or after a finding. */
static const char *policy_file(const Folder *folder, const Node *key, Findings *findings) {
    return key ? path_confine(folder, folder->project->root, key->text, key->span, findings) : NULL;
}

const Source *readmes_policy_template(Record *record) {
    const char *path =
        policy_file(record->folder, record->study->policy->template, &record->findings);
    return path ? file_read(path, LIMIT_MARKDOWN_BYTES, "a template", &record->findings) : NULL;
}

const char *readmes_origin(const Record *record) {
    if (!g_file_test(record->path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autofree char *name = g_path_get_basename(record->path);
    g_autofree char *path = g_canonicalize_filename(name, record->folder->path);
    return path_relative(record->arena, record->folder->project->root, path);
}

static const char *find_readme(const Readmes *readmes, Record *record) {
    const Study *study = record->study;
    if (readmes->options.file)
        return readmes->options.file;
    if (record->readme || study->policy->readme)
        return readme_path(record, &record->findings);
    findings_add(&record->findings, CODE_NO_README, node_find(study->root, "family")->key->span,
                 "skipped: neither the record nor the policy names a README");
    findings_help(&record->findings, "add readme: README.md to either, or use --file");
    policy_apply_severity(study->policy, &record->findings);
    return NULL;
}

/* Every plot that studygate has drawn holds both. */
static bool is_our_plot(const char *text) {
    return strstr(text, "role=\"img\">") && strstr(text, ".card{fill:");
}

static void compare_plot(Arena *arena, const Judgement *judgement, OwnedSection *section) {
    FileKind kind = file_info(NULL, section->plot_path).kind;
    const Source *file = kind == FILE_REGULAR ? file_read(section->plot_path, LIMIT_EVIDENCE_BYTES,
                                                          "", &(Findings){.arena = arena})
                                              : NULL;
    GString *old = g_string_append(arena_string(arena), file ? file->text : "");
    if (strchr(old->str, '\r')) /* git may have given it CRLF */
        g_string_replace(old, "\r\n", "\n", 0);
    GString *plot = arena_string(arena);
    report_plot(plot, judgement);
    section->plot = g_string_equal(old, plot) ? NULL : plot->str;
    section->plot_is_foreign =
        file ? file->length > 0 && !is_our_plot(file->text) : kind != FILE_MISSING;
}

/* Returns the link to it, or NULL after a finding. */
static const char *add_plot(const Readmes *readmes, Record *record, const Judgement *judgement,
                            OwnedSection *section) {
    const char *name = readme_plot_name(record->arena, record->study);
    g_autofree char *folder = g_path_get_dirname(section->readme);
    const char *path = arena_concat(record->arena, folder, "/", name, NULL);
    if (!readmes->options.file)
        path = path_confine(record->folder, record->folder->current, path,
                            record->study->root->span, &record->findings);
    if (!path)
        return NULL;
    section->plot_path = path;
    compare_plot(record->arena, judgement, section);
    return name;
}

OwnedSection *readmes_render(const Readmes *readmes, Record *record, const Judgement *judgement) {
    Arena *arena = record->arena;
    OwnedSection *section = ARENA_NEW(arena, OwnedSection, 1);
    if (!(section->readme = find_readme(readmes, record)))
        return NULL;
    const char *link =
        record->study->policy->plot ? add_plot(readmes, record, judgement, section) : NULL;
    const Source *template = readmes->options.template;
    GString *text = arena_string(arena);
    report_section(text, judgement, template ? template : readmes_policy_template(record), link,
                   &record->findings);
    section->origin = readmes_origin(record);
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

static void add_section(Readmes *readmes, Record *record, const OwnedSection *section) {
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
                       .origin = section->origin ? copy(arena, section->origin) : "the record",
                       .text = copy(arena, section->text),
                       .plot_path = copy(arena, section->plot_path),
                       .plot = copy(arena, section->plot),
                       .plot_is_foreign = section->plot_is_foreign,
                       .held_back = findings_worst(&record->findings) == LEVEL_ERROR};
}

void readmes_add(Readmes *readmes, Record *record, const Judgement *judgement,
                 const OwnedSection *section) {
    if (section)
        add_section(readmes, record, section);
    if (!judgement || !readmes->options.reads_all || !record->study->policy->index)
        return;
    g_autofree char *path =
        g_canonicalize_filename(record->study->policy->index->text, record->folder->project->root);
    g_autofree char *home = g_path_get_dirname(path);
    IndexedRecord indexed = index_locate(record, judgement, home);
    report_index_add(readmes->index, record->arena, &indexed);
}

static void add_index(Readmes *readmes, const Folder *here, Findings *findings) {
    const char *path = policy_file(here, here->project->policy->index, findings);
    if (!path)
        return;
    GString *text = arena_string(readmes->arena);
    report_index_finish(text, readmes->index);
    ReadmeFile *file = file_at(readmes, path);
    *LIST_PUSH(readmes->arena, file->sections) = (OwnedSection){
        INDEX_SECTION, "the records", file->path, .origin = "the records", .text = text->str};
}

void readmes_finish(Readmes *readmes, Workspace *workspace, Since *since, Findings *findings) {
    const Folder *here = workspace_folder(workspace, ".");
    readmes->finds_orphans = true;
    readmes->since = since;
    if (readmes->options.reads_all)
        add_index(readmes, here, findings);
    if (since) {
        Words paths = since_find_readmes(since);
        EACH (path, paths)
            file_at(readmes, *path);
        return;
    }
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
