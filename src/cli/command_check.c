#include "cli/output.h"
#include "cli/records.h"
#include "document/json/json.h"
#include "report/check/findings.h"
#include "report/check/verdict.h"

extern const Command check_command;

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_GITHUB } Format;

typedef struct {
    Format format;
    gboolean strict;
    bool require_ship, colour_results, colour_findings;
    /* What is printed at the end: JSON's findings, or the step summary. */
    GString *ending;
    size_t records, by_verdict[VERDICT_INCONCLUSIVE + 1];
} Check;

typedef struct {
    GString *result, *diagnostics, *ending;
} Texts;

static Texts describe_findings(const Check *check, const Findings *findings, Arena *arena) {
    Texts texts = {arena_string(arena), arena_string(arena), arena_string(arena)};
    if (check->format == FORMAT_TEXT)
        report_findings_text(texts.diagnostics, findings, check->colour_findings);
    else if (check->format == FORMAT_GITHUB)
        report_findings_github(texts.result, findings);
    else
        EACH (finding, *findings)
            json_write(g_string_append(texts.ending, ",\n  "), report_finding_json(arena, finding));
    return texts;
}

static void require_ship(const Judgement *judgement, Findings *findings) {
    if (judgement->verdict == VERDICT_SHIP)
        return;
    findings_add(findings, CODE_NOT_SHIP, node_find(judgement->study->root, "rules")->key->span,
                 "--require ship is not met: the verdict is %s", verdict_name(judgement->verdict));
    findings_help(findings,
                  "the verdict counts here, not the decision; its lines say what is short");
    findings_sort(findings);
}

static void prepare(Visit *visit, const void *context) {
    const Check *check = context;
    Record *record = visit->record;
    Arena *arena = record->arena;
    if (check->require_ship && visit->judgement)
        require_ship(visit->judgement, &record->findings);
    Texts *texts = visit->prepared = ARENA_NEW(arena, Texts, 1);
    *texts = describe_findings(check, &record->findings, arena);
    if (check->format == FORMAT_JSON)
        report_verdict_json(texts->result, arena, record->path, visit->judgement);
    else
        report_verdict_text(texts->result, record->path, visit->judgement, check->colour_results);
    if (check->format == FORMAT_GITHUB)
        report_verdict_markdown(texts->ending, record->path, visit->judgement);
}

static ExitCode print(Check *check, const Texts *texts, const Findings *findings) {
    output_diagnostics(texts->diagnostics);
    output_result(texts->result);
    g_string_append_len(check->ending, texts->ending->str, (gssize)texts->ending->len);
    return findings_exit_code(findings, check->strict);
}

static ExitCode deliver(Visit *visit, void *context) {
    Check *check = context;
    if (check->format == FORMAT_JSON)
        fputs(check->records ? ",\n  " : "\n  ", stdout);
    check->records++;
    check->by_verdict[visit->judgement ? visit->judgement->verdict : VERDICT_NONE]++;
    return print(check, visit->prepared, &visit->record->findings);
}

static ExitCode deliver_findings(Findings *findings, void *context) {
    g_autoptr(Arena) arena = arena_new();
    Texts texts = describe_findings(context, findings, arena);
    return print(context, &texts, findings);
}

static ExitCode finish(const Check *check) {
    const size_t *counts = check->by_verdict;
    if (check->format == FORMAT_JSON)
        printf("],\n \"findings\": [%s]}\n", check->ending->str + (check->ending->len > 0));
    else if (check->records > 1)
        printf("%zu records: %zu ship, %zu no-ship, %zu inconclusive, %zu invalid\n",
               check->records, counts[VERDICT_SHIP], counts[VERDICT_NO_SHIP],
               counts[VERDICT_INCONCLUSIVE], counts[VERDICT_NONE]);
    return check->format == FORMAT_GITHUB ? output_step_summary(check->ending) : EXIT_WELL;
}

static ExitCode run(int argc, char **argv) {
    static const char *const formats[] = {"text", "json", "github", NULL};
    static const char *const requirements[] = {"ship", NULL};
    g_auto(RecordOptions) options;
    record_options_init(&options);
    g_autofree char *format_name = NULL, *requirement = NULL;
    Check check = {.ending = arena_string(options.arena)};
    const GOptionEntry flags[] = {
        {"require", 0, 0, G_OPTION_ARG_FILENAME, &requirement,
         "Exit 1 unless every study's verdict is ship", "ship"},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &check.strict, "Exit 1 on a warning too", NULL},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name, "How to print (default: text)",
         "text|json|github"},
        SINCE_FLAG(options),
        G_OPTION_ENTRY_NULL};
    Operands paths;
    if (!command_parse(&check_command, argc, argv, flags, options.flags, &paths))
        return EXIT_NO_ANSWER;
    int format = command_choice(&check_command, "--format", format_name, formats);
    if (format < 0 || command_choice(&check_command, "--require", requirement, requirements) < 0)
        return EXIT_NO_ANSWER;
    check.format = (Format)format;
    check.require_ship = requirement != NULL;
    check.colour_results = output_has_colour(stdout);
    check.colour_findings = output_has_colour(stderr);

    if (check.format == FORMAT_JSON)
        fputs("{\"format\": 1,\n \"studies\": [", stdout);
    Visitor visitor = {true, prepare, deliver, deliver_findings, check.format == FORMAT_JSON};
    ExitCode code = records_visit(&options, paths, &visitor, &check);
    ExitCode finished = finish(&check);
    return MAX(code, finished);
}

const Command check_command = {"check", "[PATH...]",
                               "Validate records, apply the rules, and say why", run};
