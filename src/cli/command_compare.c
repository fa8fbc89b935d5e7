/* studygate compare: builds a record from results, checks it, and saves it if asked. */
#include "cli/check.h"
#include "compare/compare.h"
#include "document/json/json.h"
#include "project/project.h"
#include "report/check/findings.h"

extern const Command compare_command;

static void request_clear(CompareRequest *request) {
    for (Said kind = 0; kind < SAID_KINDS; kind++)
        g_strfreev(request->said[kind]);
    g_strfreev(request->weights);
    g_strfreev(request->waivers);
    g_free(request->baseline);
    g_free(request->min);
    g_free(request->tolerance);
    g_free(request->save);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CompareRequest, request_clear)

static bool are_pairs(char **values, const char *flag, const char *form) {
    for (char **value = values; value && *value; value++) {
        const char *sign = strchr(*value, '=');
        if (!sign || sign == *value || !sign[1 + strspn(sign + 1, " ")]) {
            command_usage_error(&compare_command, "write %s %s, not \"%s\"", flag, form, *value);
            return false;
        }
    }
    return true;
}

static const char *typed_command(Arena *arena, int argc, char **argv) {
    Words words = {.arena = arena};
    words_add(&words, "studygate");
    for (int i = 0; i < argc; i++)
        words_add(&words, shell_word(arena, argv[i]));
    return words_join(&words, " ", " ");
}

static void tell(const Output *output, const char *line) {
    g_autoptr(GString) text = g_string_new(NULL);
    text_append_safe(text, line);
    g_string_append_c(text, '\n');
    if (output->format == OUTPUT_TEXT)
        output_result(text);
    else
        output_diagnostics(text);
}

static void warn_of_outside_file(const Draft *draft, const Folder *folder, Findings *findings) {
    EACH (file, draft->files) {
        g_autofree char *real = file_resolve(NULL, *file, NULL);
        if (real && path_is_within(folder->project->root, real))
            continue;
        findings_add(findings, CODE_OUTSIDE_PROJECT,
                     (Span){.source = source_new(findings->arena, draft->record.path, NULL, 0)},
                     "%s lies outside the project's root, which is %s, so check will not read it",
                     *file, path_relative(findings->arena, folder->current, folder->project->root))
            ->level = LEVEL_WARNING;
        findings_help(findings, "keep both in one git repository, or under one studygate.yaml; or "
                                "give check --root DIR");
        return;
    }
}

static ExitCode save(const Draft *draft, const RecordOptions *options, const Output *output) {
    Findings findings = {.arena = options->arena};
    const char *path = draft->record.path;
    g_autofree char *parent = g_path_get_dirname(path);
    if (file_write(path, draft->record.text, strlen(draft->record.text), &findings)) {
        tell(output, arena_printf(options->arena, "Saved %s.", path));
        warn_of_outside_file(draft, workspace_folder(options->workspace, parent), &findings);
    }
    return output_findings(&findings, false);
}

/* As check gives them: in JSON, if that is asked for. */
static ExitCode refuse(Findings *findings, const Output *output) {
    if (output->format != OUTPUT_JSON) {
        output_findings(findings, false);
        return EXIT_NO_ANSWER;
    }
    g_autoptr(GString) text = g_string_new("{\"format\": 1,\n \"studies\": [],\n \"findings\": [");
    findings_sort(findings);
    EACH (finding, *findings)
        json_write(g_string_append(text, finding == findings->items ? "\n  " : ",\n  "),
                   report_finding_json(findings->arena, finding));
    output_result(g_string_append(text, "]}\n"));
    return EXIT_NO_ANSWER;
}

static ExitCode compare(const CompareRequest *request, RecordOptions *options,
                        CheckRequest *check) {
    Findings findings = {.arena = options->arena};
    Draft draft;
    if (!compare_draft(&draft, request, &findings))
        return refuse(&findings, check->output);
    if (request->save)
        file_lock(options->arena, request->save);
    if (request->save && file_kind(NULL, request->save) != FILE_MISSING)
        return output_error("%s exists, and --save overwrites nothing", request->save);
    tell(check->output, draft.reading);
    options->draft = &draft.record;
    ExitCode code = check_records(check, options, (Operands){0});
    if (draft.advice && check->last_verdict == VERDICT_INCONCLUSIVE)
        tell(check->output, draft.advice);
    if (!request->save || code == EXIT_NO_ANSWER)
        return code;
    ExitCode saved = save(&draft, options, check->output);
    return MAX(code, saved);
}

#define ONE(name, place, help, value)                                                              \
    { name, 0, 0, G_OPTION_ARG_FILENAME, place, help, value }
#define MANY(name, place, help, value)                                                             \
    { name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, place, help, value }

static ExitCode run(int argc, char **argv) {
    g_auto(RecordOptions) options;
    record_options_init(&options);
    g_auto(CompareRequest)
        request = {typed_command(options.arena, argc, argv), .paths.arena = options.arena};
    g_auto(Output) output = {.choices = "text|markdown|json"};
    g_autofree char *requirement = NULL;
    const GOptionEntry flags[] = {
        ONE("baseline", &request.baseline, "Compare with this variant, not the first", "NAME"),
        MANY("variant", &request.said[SAID_VARIANT], "This column names the variant", "COLUMN"),
        MANY("workload", &request.said[SAID_WORKLOAD], "This column names the workload", "COLUMN"),
        MANY("hardware", &request.said[SAID_HARDWARE], "This column names the device", "COLUMN"),
        MANY("ignore", &request.said[SAID_IGNORE], "Leave out this column, row or task", "COLUMN"),
        MANY("higher", &request.said[SAID_HIGHER], "A metric where higher is better", "COLUMN"),
        MANY("lower", &request.said[SAID_LOWER], "A metric where lower is better", "COLUMN"),
        {"across", 0, 0, G_OPTION_ARG_NONE, &request.across,
         "The columns are variants, and the rows metrics", NULL},
        {"table", 0, 0, G_OPTION_ARG_INT, &request.table, "Read only this Markdown table", "N"},
        MANY("weights", &request.weights, "A variant's number format", "NAME=FORMAT"),
        ONE("min", &request.min, "The least gain in speed, such as 1.05x", "GAIN"),
        ONE("tolerance", &request.tolerance, "The loss of quality to allow, such as 2%", "T"),
        MANY("waive", &request.waivers, "Do without a kind of rule, or accept a doubt",
             "KEY=REASON"),
        ONE("save", &request.save, "Write the record", "FILE"),
        ONE("require", &requirement, "Exit 1 unless the verdict is ship", "ship"),
        OUTPUT_FLAG(output),
        G_OPTION_ENTRY_NULL};
    Operands paths;
    if (!command_parse(&compare_command, argc, argv, flags, options.flags, &paths) ||
        !output_open(&output, &compare_command) ||
        command_choice(&compare_command, "--require", requirement,
                       (const char *const[]){"ship", NULL}) < 0 ||
        !are_pairs(request.weights, "--weights", "NAME=FORMAT") ||
        !are_pairs(request.waivers, "--waive", "KEY=REASON"))
        return EXIT_NO_ANSWER;
    if (g_strcmp0(request.save, "-") == 0)
        return command_usage_error(&compare_command, "--save needs the name of a file");
    if (paths.count == 0)
        return command_usage_error(&compare_command,
                                   "name a table, or the results of two variants");
    for (size_t i = 0; i < paths.count; i++)
        words_add(&request.paths, paths.items[i]);
    return compare(&request, &options,
                   &(CheckRequest){.output = &output, .require_ship = requirement != NULL});
}

const Command compare_command = {"compare", "TABLE | [NAME=]PATH [NAME=]PATH...",
                                 "Give a verdict on results that you already have", run};
