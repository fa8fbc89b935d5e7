/* Finds the links of a record's row in the index. */
#include "upkeep/index_entry.h"

#include "project/path.h"
#include "project/readme_path.h"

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
