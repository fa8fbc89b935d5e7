/* studygate index: one table of all studies. */
#include "cli/output.h"
#include "cli/records.h"
#include "upkeep/index_entry.h"

#include <stdlib.h>

extern const Command index_command;

typedef struct {
    Index *index;
    const char *home; /* absolute: where links start. By default the first record's project root */
    size_t records;
} Indexer;

static ExitCode deliver(Visit *visit, void *context) {
    Indexer *indexer = context;
    if (!indexer->home && visit->record->folder)
        indexer->home = visit->record->folder->project->root;
    IndexedRecord indexed = index_locate(visit->record, visit->judgement, indexer->home);
    report_index_add(indexer->index, visit->record->arena, &indexed);
    indexer->records++;
    return output_findings(&visit->record->findings, false);
}

static ExitCode run(int argc, char **argv) {
    static const char *const formats[] = {"markdown", "json", "csv", NULL};
    g_auto(RecordOptions) options;
    record_options_init(&options);
    g_autofree char *format_name = NULL, *folder = NULL;
    const GOptionEntry flags[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name, "How to print (default: markdown)",
         "markdown|json|csv"},
        {"relative-to", 0, 0, G_OPTION_ARG_FILENAME, &folder,
         "The folder that the index is kept in (default: the project's root)", "DIR"},
        G_OPTION_ENTRY_NULL};
    Operands paths;
    if (!command_parse(&index_command, argc, argv, flags, options.flags, &paths))
        return EXIT_NO_ANSWER;
    int format = command_choice(&index_command, "--format", format_name, formats);
    if (format < 0)
        return EXIT_NO_ANSWER;
    Indexer indexer = {.index = report_index_new(options.arena, (IndexFormat)format)};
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
