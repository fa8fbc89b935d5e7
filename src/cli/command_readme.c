#include "base/limits.h"
#include "cli/output.h"
#include "cli/records.h"
#include "markdown/escape.h"
#include "project/file.h"
#include "upkeep/readmes.h"

extern const Command readme_command;

typedef struct {
    Readmes *readmes;
    bool annotations;
} Run;

static void prepare(Visit *visit, const void *context) {
    const Run *run = context;
    if (visit->judgement)
        visit->prepared = readmes_render(run->readmes, visit->record, visit->judgement);
}

static ExitCode deliver_findings(Findings *findings, void *context) {
    const Run *run = context;
    return output_findings(findings, run->annotations);
}

static ExitCode deliver(Visit *visit, void *context) {
    Run *run = context;
    if (visit->prepared)
        readmes_add(run->readmes, visit->record, visit->prepared);
    return deliver_findings(&visit->record->findings, run);
}

static bool print_now(const GString *text) {
    output_result(text);
    return fflush(stdout) == 0 && !ferror(stdout);
}

static ExitCode process_files(const Readmes *readmes, ReadmeMode mode, bool annotations) {
    ExitCode code = EXIT_WELL;
    GString *summary = g_string_append(arena_string(readmes->arena), "### READMEs\n\n");
    size_t current = 0;
    EACH (file, readmes->files) {
        g_autoptr(Arena) arena = arena_new();
        Findings findings = {.arena = arena};
        bool differs = readme_file_process(*file, mode, &findings);
        ExitCode own = output_findings(&findings, annotations);
        code = MAX(code, own);
        current +=
            !differs && own == EXIT_WELL && (*file)->sections.count > 0 && !(*file)->contested;
        EACH (finding, findings) {
            markdown_append_code(g_string_append(summary, "- "), finding->span.source->path, false);
            markdown_append_text(g_string_append(summary, ": "), finding->message);
            g_string_append_c(summary, '\n');
        }
    }
    g_string_append_printf(summary, "- %zu up to date\n\n", current);
    ExitCode summarised = annotations ? output_step_summary(summary) : EXIT_WELL;
    return MAX(code, summarised);
}

static ExitCode run(int argc, char **argv) {
    static const char *const formats[] = {"text", "github", NULL};
    g_auto(RecordOptions) options;
    record_options_init(&options);
    g_autofree char *file = NULL, *template = NULL, *format_name = NULL;
    gboolean check = FALSE;
    const GOptionEntry flags[] = {
        {"check", 0, 0, G_OPTION_ARG_NONE, &check,
         "Write nothing; print a diff, and exit 1, if a README is out of date", NULL},
        {"file", 0, 0, G_OPTION_ARG_FILENAME, &file,
         "Use this README, not the record's or the policy's", "FILE"},
        {"template", 0, 0, G_OPTION_ARG_FILENAME, &template,
         "Lay the sections out with this Mustache file", "FILE"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
         "How to print findings (default: text)", "text|github"},
        G_OPTION_ENTRY_NULL};
    Operands paths;
    if (!command_parse(&readme_command, argc, argv, flags, options.flags, &paths))
        return EXIT_NO_ANSWER;
    int format = command_choice(&readme_command, "--format", format_name, formats);
    if (format < 0)
        return EXIT_NO_ANSWER;
    bool annotations = format == 1;
    Findings findings = {.arena = options.arena};
    const Source *layout =
        template ? file_read(template, LIMIT_MARKDOWN_BYTES, "a template", &findings) : NULL;
    if (template && !layout)
        return output_findings(&findings, annotations);

    Readmes *readmes = readmes_new(options.arena, file, layout);
    Visitor visitor = {
        .prepare = prepare, .deliver = deliver, .deliver_findings = deliver_findings};
    ExitCode read = records_visit(&options, paths, &visitor, &(Run){readmes, annotations});
    /* The section of a record that could not be read would look like an orphan. */
    ReadmeMode mode = {check, paths.count == 0 && !file && read != EXIT_NO_ANSWER, print_now};
    if (mode.find_orphans)
        readmes_add_policy_files(readmes, options.workspace, &findings);
    ExitCode listed = output_findings(&findings, annotations);
    ExitCode processed = process_files(readmes, mode, annotations);
    return MAX(read, MAX(listed, processed));
}

const Command readme_command = {"readme", "[PATH...]",
                                "Write each study's section into its README, or check it", run};
