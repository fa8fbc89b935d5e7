/* Works out a study's README from the record and the policy. */
#include "project/readme_path.h"

#include "project/path.h"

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
