/* studygate index: one table of all studies. */
#include "cli/format.h"
#include "cli/records.h"

#include <stdlib.h>

extern const Command index_command;

typedef struct {
    Index *index;
    const char *home; /* absolute: where links start. By default the first record's project root */
    size_t records;
    gboolean by_candidate;
} Indexer;

static ExitCode deliver(Visit *visit, void *context) {
    Indexer *indexer = context;
    if (!indexer->home && visit->record->folder)
        indexer->home = visit->record->folder->project->root;
    IndexedRecord indexed = index_locate(visit->record, visit->judgement, indexer->home);
    indexed.by_candidate = indexer->by_candidate;
    report_index_add(indexer->index, visit->record->arena, &indexed);
    indexer->records++;
    return output_findings(&visit->record->findings, false);
}

static ExitCode run(int argc, char **argv) {
    g_auto(RecordOptions) options;
    record_options_init(&options);
    g_autofree char *folder = NULL;
    g_auto(Output) output = {.choices = "markdown|json|csv"};
    Indexer indexer = {0};
    const GOptionEntry flags[] = {
        {"candidates", 0, 0, G_OPTION_ARG_NONE, &indexer.by_candidate,
         "Print a row for each candidate", NULL},
        OUTPUT_FLAG(output),
        {"relative-to", 0, 0, G_OPTION_ARG_FILENAME, &folder,
         "The folder that the index is kept in (default: the project's root)", "DIR"},
        G_OPTION_ENTRY_NULL};
    Operands paths;
    if (!command_parse(&index_command, argc, argv, flags, options.flags, &paths) ||
        !output_open(&output, &index_command))
        return EXIT_NO_ANSWER;
    IndexFormat format = output.format == OUTPUT_JSON  ? INDEX_JSON
                         : output.format == OUTPUT_CSV ? INDEX_CSV
                                                       : INDEX_MARKDOWN;
    indexer.index = report_index_new(options.arena, format);
    if (folder && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return output_error("--relative-to needs a folder, and \"%s\" is not one", folder);
    indexer.home = folder ? arena_adopt(options.arena, realpath(folder, NULL), free) : NULL;

    ExitCode code = records_visit(&options, paths, &(Visitor){.deliver = deliver}, &indexer);
    GString *text = arena_string(options.arena);
    if (indexer.records > 0 || format == INDEX_JSON)
        report_index_finish(text, indexer.index);
    output_result(text);
    return code;
}

const Command index_command = {"index", "[PATH...]", "Print one table of all studies", run};
