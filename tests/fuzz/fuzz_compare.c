/* An input is a table for compare or, cut in two at a form feed, the results of two variants. The
 * record that compare makes of it is loaded and judged. */
#include "compare/compare.h"
#include "document/yaml/yaml.h"
#include "project/record.h"
#include "report/check/verdict.h"
#include "review/review.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *folder;

static void remove_folder(void) {
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        unlink(path);
    }
    rmdir(folder);
}

static void add_file(Words *paths, const char *name, const char *bytes, size_t length) {
    const char *path = arena_concat(paths->arena, folder, "/", name, NULL);
    FILE *file = fopen(path, "w");
    if (!file || fwrite(bytes, 1, length, file) != length || fclose(file) != 0)
        g_error("cannot write %s", path);
    words_add(paths, path);
}

static void judge(const Draft *draft, Findings *findings) {
    const char *text = draft->record.text;
    Findings faults = {.arena = findings->arena};
    yaml_read(source_new(findings->arena, "draft", text, strlen(text)), &faults);
    EACH (fault, faults)
        g_error("compare wrote broken YAML: %s\n%s", fault->message, text);
    Record *record =
        record_load_draft(findings->arena, workspace_new(NULL, NULL, findings), &draft->record);
    if (record->study)
        report_verdict_text(arena_string(findings->arena), NULL,
                            review_judge(record->study, findings), false);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
    if (!folder) {
        folder = g_dir_make_tmp(NULL, NULL);
        atexit(remove_folder);
    }
    g_autoptr(Arena) arena = arena_new();
    const char *cut = memchr(bytes, '\f', length);
    size_t first = cut ? (size_t)(cut - bytes) : length, second = cut ? first + 1 : 0;
    /* As a table, as one whose columns are variants, and as two sides. */
    for (int form = 0; form < 3; form++) {
        Findings findings = {.arena = arena};
        CompareRequest request = {"studygate compare", .paths.arena = arena, .across = form == 1};
        add_file(&request.paths, length % 2 ? "fp16.md" : "fp16.csv", bytes, first);
        if (form == 2)
            add_file(&request.paths, "fp8.txt", bytes + second, length - second);
        Draft draft;
        if (compare_draft(&draft, &request, &findings))
            judge(&draft, &findings);
        else if (findings_worst(&findings) != LEVEL_INVALID)
            g_error("a failure must come with a finding");
    }
    return 0;
}
