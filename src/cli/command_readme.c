#include "base/limits.h"
#include "base/ordered.h"
#include "cli/output.h"
#include "cli/records.h"
#include "markdown/escape.h"
#include "project/file.h"
#include "upkeep/readmes.h"

#include <string.h>

extern const Command readme_command;

typedef struct {
    Readmes *readmes;
    bool annotations;
    ReadmeMode mode;
    GString *summary; /* for GitHub's step summary */
    size_t current;   /* files that were up to date */
    ExitCode code;
} Run;

typedef struct {
    const ReadmeFile *file;
    Findings findings; /* in an arena of its own */
    ReadmePlan plan;
} PlannedFile;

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

static void *plan_file(size_t index, void *context) {
    const Run *run = context;
    Arena *arena = arena_new();
    PlannedFile *planned = ARENA_NEW(arena, PlannedFile, 1);
    *planned = (PlannedFile){run->readmes->files.items[index], .findings = {.arena = arena}};
    planned->plan = readme_file_plan(planned->file, run->mode, &planned->findings);
    return planned;
}

/* No file changes without the user being told, so a failed print stops the write. */
static bool announce_and_write(const FileUpdate *update, Findings *findings) {
    GString *line = g_string_append(arena_string(findings->arena), "writing ");
    text_append_safe(line, update->path);
    output_result(g_string_append_c(line, '\n'));
    return fflush(stdout) == 0 && !ferror(stdout) &&
           file_write(update->path, update->text, strlen(update->text), findings);
}

static void write_file(const Run *run, PlannedFile *planned) {
    Findings *findings = &planned->findings;
    readme_file_lock(findings->arena, planned->file->path);
    /* Another run may have written its section since the plan was made. */
    findings->count = 0;
    ReadmePlan plan = readme_file_plan(planned->file, run->mode, findings);
    EACH (update, plan.updates)
        if (!announce_and_write(update, findings))
            return;
}

static void finish_file(void *made, void *context) {
    Run *run = context;
    PlannedFile *planned = made;
    if (planned->plan.patch)
        output_patch(planned->plan.patch, run->annotations);
    if (planned->plan.updates.count > 0)
        write_file(run, planned);
    ExitCode code = output_findings(&planned->findings, run->annotations);
    run->code = MAX(run->code, code);
    run->current += code == EXIT_WELL && planned->plan.updates.count == 0 &&
                    planned->file->sections.count > 0 && !planned->file->contested;
    EACH (finding, planned->findings) {
        markdown_append_code(g_string_append(run->summary, "- "), finding->span.source->path,
                             false);
        markdown_append_text(g_string_append(run->summary, ": "), finding->message);
        g_string_append_c(run->summary, '\n');
    }
    arena_free(planned->findings.arena);
}

static ExitCode process_files(Run *run, int jobs) {
    run->summary = g_string_append(arena_string(run->readmes->arena), "### READMEs\n\n");
    ordered_run(&(OrderedWork){run->readmes->files.count, plan_file, finish_file, run},
                (size_t)CLAMP(jobs, 1, (int)g_get_num_processors()));
    g_string_append_printf(run->summary, "- %zu up to date\n\n", run->current);
    ExitCode summarised = run->annotations ? output_step_summary(run->summary) : EXIT_WELL;
    return MAX(run->code, summarised);
}

static ExitCode run_readme(int argc, char **argv) {
    static const char *const formats[] = {"text", "github", NULL};
    g_auto(RecordOptions) options;
    record_options_init(&options);
    options.about = ABOUT_SECTIONS;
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
        SINCE_FLAG(options),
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

    Run run = {readmes_new(options.arena, file, layout), .annotations = annotations};
    Visitor visitor = {
        .prepare = prepare, .deliver = deliver, .deliver_findings = deliver_findings};
    options.readme = file;
    ExitCode read = records_visit(&options, paths, &visitor, &run);
    /* The section of a record that could not be read would look like an orphan. */
    run.mode = (ReadmeMode){
        check, (options.since || (paths.count == 0 && !file)) && read != EXIT_NO_ANSWER,
        options.since};
    if (run.mode.find_orphans)
        readmes_add_unnamed(run.readmes, options.workspace, options.since, &findings);
    ExitCode listed = output_findings(&findings, annotations);
    ExitCode processed = process_files(&run, options.jobs);
    return MAX(read, MAX(listed, processed));
}

const Command readme_command = {
    "readme", "[PATH...]", "Write each study's section into its README, or check it", run_readme};
