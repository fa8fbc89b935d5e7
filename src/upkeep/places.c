/* Where a study's README and plot are, and how the index links to them. */
#include "upkeep/upkeep.h"

const char *readme_for_family(Arena *arena, const Node *pattern, const char *family) {
    GString *path = g_string_append(arena_string(arena), pattern->text);
    g_string_replace(path, "{family}", family, 0);
    return path->str;
}

const char *readme_path(const Record *record, Findings *findings) {
    const Node *pattern = record->study->policy->readme;
    if (record->readme || !pattern)
        return record->readme;
    return path_confine(record->folder, record->folder->project->root,
                        readme_for_family(record->arena, pattern, record->study->family),
                        pattern->span, findings);
}

const char *readme_plot_name(Arena *arena, const Study *study) {
    /* Not plain ID.svg, which may well be the family's own picture. */
    return arena_concat(arena, study->id, ".plot.svg", NULL);
}

IndexedRecord index_locate(const Record *record, const Judgement *judgement, const char *home) {
    IndexedRecord indexed = {record->path, .judgement = judgement};
    if (!record->folder)
        return indexed;
    /* A README that is out of bounds is for `readme` to report. */
    const char *readme =
        judgement ? readme_path(record, &(Findings){.arena = record->arena}) : NULL;
    if (readme) {
        g_autofree char *path = g_canonicalize_filename(readme, record->folder->current);
        indexed.readme = path_relative(record->arena, home, path);
    }
    if (strcmp(record->path, "<stdin>") == 0)
        return indexed;
    g_autofree char *name = g_path_get_basename(record->path);
    g_autofree char *path = g_canonicalize_filename(name, record->folder->path);
    indexed.path = path_relative(record->arena, home, path);
    indexed.is_file = judgement || g_file_test(path, G_FILE_TEST_IS_REGULAR);
    return indexed;
}
