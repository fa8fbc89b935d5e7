/* `readme`. */
#include "base/limits.h"
#include "base/ordered.h"
#include "cli/format.h"
#include "cli/records.h"
#include "markdown/markdown.h"
#include "upkeep/readmes.h"

extern const Command readme_command;

typedef struct {
    Readmes *readmes;
    bool annotations;
    GString *summary; /* for GitHub's step summary */
    size_t current;   /* files that were up to date */
    ExitCode code;
} ReadmeRun;

typedef struct {
    const ReadmeFile *file;
    Findings findings; /* in an arena of its own */
    ReadmePlan plan;
} PlannedFile;

static void prepare(Visit *visit, const void *context) {
    const ReadmeRun *run = context;
    if (visit->judgement)
        visit->prepared = readmes_render(run->readmes, visit->record, visit->judgement);
}

static ExitCode deliver_findings(Findings *findings, void *context) {
    const ReadmeRun *run = context;
    return output_findings(findings, run->annotations);
}

static ExitCode deliver(Visit *visit, void *context) {
    ReadmeRun *run = context;
    readmes_add(run->readmes, visit->record, visit->judgement, visit->prepared);
    return deliver_findings(&visit->record->findings, run);
}

static void *plan_file(size_t index, void *context) {
    const ReadmeRun *run = context;
    Arena *arena = arena_new();
    PlannedFile *planned = ARENA_NEW(arena, PlannedFile, 1);
    *planned = (PlannedFile){run->readmes->files.items[index], .findings = {.arena = arena}};
    planned->plan = readme_file_plan(run->readmes, planned->file, &planned->findings);
    return planned;
}

static void write_file(const ReadmeRun *run, const ReadmeFile *file, Findings *findings) {
    /* Another run may have written its section since the plan was made. */
    findings->count = 0;
    ReadmePlan plan = readme_file_plan(run->readmes, file, findings);
    EACH (update, plan.updates) {
        GString *line = g_string_append(arena_string(findings->arena), "writing ");
        text_append_safe(line, update->path);
        output_result(g_string_append_c(line, '\n'));
        /* No file changes without the user being told, so a failed print stops the write. */
        if (fflush(stdout) != 0 || ferror(stdout) ||
            !file_write(update->path, update->bytes, update->length, findings))
            return;
    }
}

static void finish_file(void *made, void *context) {
    ReadmeRun *run = context;
    PlannedFile *planned = made;
    if (planned->plan.patch)
        output_patch(planned->plan.patch, run->annotations);
    bool writes = planned->plan.updates.count > 0;
    /* The lock also clears up after a killed run. */
    if (writes ||
        (!run->readmes->options.check && g_file_test(planned->file->path, G_FILE_TEST_EXISTS)))
        file_lock(planned->findings.arena, planned->file->path);
    if (writes)
        write_file(run, planned->file, &planned->findings);
    ExitCode code = output_findings(&planned->findings, run->annotations);
    run->code = MAX(run->code, code);
    run->current += code == EXIT_WELL && !writes && planned->file->sections.count > 0 &&
                    !planned->file->contested;
    EACH (finding, planned->findings) {
        markdown_append_code_span(g_string_append(run->summary, "- "), finding->span.source->path);
        markdown_append_text(g_string_append(run->summary, ": "), finding->message);
        g_string_append_c(run->summary, '\n');
    }
    arena_free(planned->findings.arena);
}

static ExitCode run_readme(int argc, char **argv) {
    g_auto(Output) output = {.choices = "text|github"};
    g_auto(RecordOptions) options;
    record_options_init(&options);
    options.about = ABOUT_SECTIONS;
    g_autofree char *file = NULL, *template = NULL;
    gboolean check = FALSE, force = FALSE;
    const GOptionEntry flags[] = {
        {"check", 0, 0, G_OPTION_ARG_NONE, &check,
         "Write nothing; print a diff, and exit 1, if a README is out of date", NULL},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Overwrite sections that were edited by hand",
         NULL},
        {"file", 0, 0, G_OPTION_ARG_FILENAME, &file,
         "Use this README, not the record's or the policy's", "FILE"},
        {"template", 0, 0, G_OPTION_ARG_FILENAME, &template,
         "Lay the sections out with this Mustache file, not the policy's", "FILE"},
        OUTPUT_FLAG(output),
        SINCE_FLAG(options),
        G_OPTION_ENTRY_NULL};
    Operands paths;
    if (!command_parse(&readme_command, argc, argv, flags, options.flags, &paths) ||
        !output_open(&output, &readme_command))
        return EXIT_NO_ANSWER;
    bool annotations = output.format == OUTPUT_GITHUB;
    Findings findings = {.arena = options.arena};
    const Source *layout =
        template ? file_read(template, LIMIT_MARKDOWN_BYTES, "a template", &findings) : NULL;
    if (template && !layout)
        return output_findings(&findings, annotations);

    bool reads_all = paths.count == 0 && !file && !options.revision;
    ReadmeRun run = {
        readmes_new(options.arena, (ReadmeOptions){file, layout, check, force, reads_all}),
        .annotations = annotations, .summary = output.summary};
    Visitor visitor = {
        .prepare = prepare, .deliver = deliver, .deliver_findings = deliver_findings};
    options.readme = file;
    ExitCode read = records_visit(&options, paths, &visitor, &run);
    /* The section of a record that could not be read would look like an orphan. */
    if ((options.since || reads_all) && read != EXIT_NO_ANSWER)
        readmes_finish(run.readmes, options.workspace, options.since, &findings);
    ExitCode listed = output_findings(&findings, annotations);
    run.code = MAX(read, listed);
    g_string_append(run.summary, "### READMEs\n\n");
    ordered_run(&(OrderedWork){run.readmes->files.count, plan_file, finish_file, &run},
                (size_t)CLAMP(options.jobs, 1, (int)g_get_num_processors()));
    g_string_append_printf(run.summary, "- %zu up to date\n\n", run.current);
    return output_close(&output, run.code);
}

const Command readme_command = {
    "readme", "[PATH...]", "Write each study's section into its README, or check it", run_readme};
