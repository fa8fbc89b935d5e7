/* `diff`: what changed in meaning since a commit. */
#include "cli/changes.h"
#include "cli/format.h"

extern const Command diff_command;

static ExitCode run_diff(int argc, char **argv) {
    static const DiffFormat formats[] = {[OUTPUT_TEXT] = DIFF_TEXT,
                                         [OUTPUT_MARKDOWN] = DIFF_MARKDOWN,
                                         [OUTPUT_JSON] = DIFF_JSON,
                                         [OUTPUT_LIST] = DIFF_LIST};
    g_auto(RecordOptions) options;
    record_options_init(&options);
    options.about = ABOUT_CHANGES;
    g_auto(Output) output = {.choices = "text|markdown|json|list"};
    const GOptionEntry flags[] = {{"base", 0, 0, G_OPTION_ARG_FILENAME, &options.revision,
                                   "Compare the work tree with this commit (default: HEAD)", "REV"},
                                  OUTPUT_FLAG(output),
                                  G_OPTION_ENTRY_NULL};
    Operands paths;
    if (!command_parse(&diff_command, argc, argv, flags, options.flags, &paths) ||
        !output_open(&output, &diff_command))
        return EXIT_NO_ANSWER;
    if (!options.revision)
        options.revision = g_strdup("HEAD");
    ChangeSet set = changes_new(&options, formats[output.format]);
    ExitCode code = changes_gather(&set, paths);
    /* "Nothing changed" would be an answer. */
    if (code == EXIT_WELL || set.report.first->len || set.report.rest->len)
        output_result(diff_report_finish(&set.report, options.since->snapshot->commit));
    return code;
}

const Command diff_command = {"diff", "[PATH...]",
                              "Say which verdicts and figures changed since a commit", run_diff};
