/* studygate stale: whether the code has changed since each study, and accepting that it has. */
#include "base/limits.h"
#include "cli/format.h"
#include "cli/records.h"
#include "document/json/json.h"
#include "document/yaml/edit.h"
#include "report/check/findings.h"

extern const Command stale_command;

typedef struct {
    Arena *arena;
    const Output *output;
    GString *studies, *findings; /* the items of JSON's two lists */
} StaleRun;

static ExitCode deliver_findings(Findings *findings, void *context) {
    const StaleRun *run = context;
    if (run->output->format != OUTPUT_JSON)
        return output_findings(findings, run->output->format == OUTPUT_GITHUB);
    findings_sort(findings);
    EACH (finding, *findings)
        json_write_item(run->findings, report_finding_json(findings->arena, finding));
    return findings_exit_code(findings, false);
}

static ExitCode deliver(Visit *visit, void *context) {
    /* What is wrong with a valid record is for `check` to say. */
    return visit->record->study ? EXIT_WELL : deliver_findings(&visit->record->findings, context);
}

static ExitCode report(StaleRun *run, Stalenesses all, Level unknown_level) {
    GString *text = arena_string(run->arena);
    ExitCode code = EXIT_WELL;
    EACH (study, all) {
        Findings findings = {.arena = run->arena};
        staleness_add_findings(&findings, study, unknown_level);
        code = MAX(code, findings_exit_code(&findings, false));
        if (run->output->format == OUTPUT_TEXT)
            staleness_append_text(text, run->arena, study, output_has_colour(stdout));
        else
            deliver_findings(&findings, run);
        if (run->output->format == OUTPUT_JSON)
            json_write_item(run->studies, staleness_json(run->arena, study));
    }
    output_result(text);
    if (all.count > 0)
        staleness_append_table(run->output->summary, run->arena, all);
    return code;
}

static bool is_named(const char *record, Operands operands) {
    EACH (operand, operands)
        if (strcmp(*operand, record) == 0)
            return true;
    return false;
}

/* Adds the record with its two keys set, or the findings that forbid it. */
static void edit_record(const Staleness *study, const char *reason, FileTexts *files,
                        Findings *findings) {
    if (study->faults.count > 0) {
        staleness_add_findings(findings, study, LEVEL_INVALID);
        return;
    }
    const Source *text = file_read(study->record, LIMIT_RECORD_BYTES, "a record", findings);
    text = text ? yaml_set_text(text, "source", "digest", study->new_digest, findings) : NULL;
    text = text ? yaml_set_text(text, "source", "accepted", reason, findings) : NULL;
    if (text)
        *LIST_PUSH(findings->arena, *files) = (FileText){study->record, text->text, text->length};
}

/* Writes all the records, or none. */
static ExitCode accept_all(StaleRun *run, Stalenesses all, Operands operands, const char *reason) {
    Findings findings = {.arena = run->arena};
    FileTexts files = {0};
    Stalenesses accepted = {0};
    bool any_has_paths = false;
    EACH (study, all)
        any_has_paths |= study->paths.count > 0;
    EACH (study, all) {
        /* The reason is not true of a study with nothing to accept, unless it was asked for. */
        bool is_current = study->new_digest &&
                          g_strcmp0(study->new_digest, study->digest.text) == 0 &&
                          study->faults.count == 0;
        if ((is_current || (any_has_paths && study->paths.count == 0)) &&
            !is_named(study->record, operands))
            continue;
        edit_record(study, reason, &files, &findings);
        study->accepted.text = reason;
        *LIST_PUSH(run->arena, accepted) = *study;
    }
    if (findings.count > 0 || !file_write_all(files, &findings))
        return deliver_findings(&findings, run);
    GString *text = arena_string(run->arena);
    EACH (study, accepted) {
        text_append_safe(g_string_append(text, "writing "), study->record);
        g_string_append_c(text, '\n');
        json_write_item(run->studies, staleness_json(run->arena, study));
    }
    if (run->output->format != OUTPUT_JSON)
        output_result(text->len ? text : g_string_append(text, "nothing to accept\n"));
    return EXIT_WELL;
}

static bool is_this_repository(const char *folder) {
    g_autoptr(Arena) arena = arena_new();
    return g_strcmp0(history_work_tree(history_open(arena, folder, "")),
                     history_work_tree(history_open(arena, ".", ""))) == 0;
}

/* Why the flags do not go together, or NULL. */
static const char *find_misuse(const char *repository, const char *revision, char *reason,
                               Operands operands) {
    if (repository && !g_file_test(repository, G_FILE_TEST_IS_DIR))
        return "--repo must name a folder";
    if (repository && revision && !is_this_repository(repository))
        return "--since cannot tell what changed in another repository; leave it out";
    if (reason && (!*g_strstrip(reason) || !g_utf8_validate(reason, -1, NULL)))
        return "--accept needs a reason, in UTF-8";
    /* Else a forgotten reason would accept every study, with a file's name as the reason. */
    if (reason && g_file_test(reason, G_FILE_TEST_EXISTS) && strpbrk(reason, "./"))
        return "--accept needs a reason before the records";
    return reason && is_named("-", operands) ? "--accept cannot write to standard input" : NULL;
}

static ExitCode run_stale(int argc, char **argv) {
    static const Visitor visitor = {.deliver = deliver, .deliver_findings = deliver_findings};
    g_autofree char *repository = NULL, *reason = NULL;
    g_auto(Output) output = {.choices = "text|github|json"};
    gboolean allow_unknown = FALSE;
    g_auto(RecordOptions) options;
    record_options_init(&options);
    const GOptionEntry flags[] = {
        {"accept", 0, 0, G_OPTION_ARG_FILENAME, &reason,
         "Record that the figures hold for the code at HEAD, and why", "REASON"},
        {"repo", 0, 0, G_OPTION_ARG_FILENAME, &repository,
         "The clone that holds the source (default: the record's own)", "DIR"},
        {"allow-unknown", 0, 0, G_OPTION_ARG_NONE, &allow_unknown,
         "Report an unknown answer without failing", NULL},
        OUTPUT_FLAG(output),
        SINCE_FLAG(options),
        G_OPTION_ENTRY_NULL};
    Operands operands;
    if (!command_parse(&stale_command, argc, argv, flags, options.flags, &operands) ||
        !output_open(&output, &stale_command))
        return EXIT_NO_ANSWER;
    const char *misuse = find_misuse(repository, options.revision, reason, operands);
    if (misuse)
        return command_usage_error(&stale_command, "%s", misuse);

    Arena *arena = options.arena;
    options.sources = sources_new(arena, repository);
    StaleRun run = {arena, &output, arena_string(arena), arena_string(arena)};
    ExitCode code = records_visit(&options, operands, &visitor, &run), answer = EXIT_WELL;
    if (!reason)
        answer = report(&run, sources_assess(options.sources, options.workspace, options.revision),
                        allow_unknown ? LEVEL_WARNING : LEVEL_INVALID);
    else if (code != EXIT_NO_ANSWER)
        answer =
            accept_all(&run, sources_digest(options.sources, options.workspace), operands, reason);
    if (output.format == OUTPUT_JSON)
        printf("{\"format\": 1,\n \"studies\": [%s],\n \"findings\": [%s]}\n", run.studies->str,
               run.findings->str);
    return output_close(&output, MAX(code, answer));
}

const Command stale_command = {
    "stale", "[PATH...]", "Tell whether a study's source code has changed since it was measured",
    run_stale};
