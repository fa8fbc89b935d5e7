/* studygate check. */
#include "cli/check.h"

#include "markdown/markdown.h"
#include "report/check/findings.h"
#include "report/check/verdict.h"
#include "report/section/section.h"
#include "report/wording/wording.h"

extern const Command check_command;

/* The JSON of a study with more results than this is not kept, but written as it is made. */
enum { MOST_RESULTS_KEPT = 10000 };

enum { MOST_FAILURES_NAMED = 5 };

typedef struct {
    CheckRequest *request;
    OutputFormat format;
    bool colour_results, colour_findings;
    GString *ending;      /* what is printed last: JSON's findings, or all Markdown */
    size_t first_heading; /* its length in that Markdown. One study alone needs none */
    size_t records, by_verdict[VERDICT_INCONCLUSIVE + 1];
    Words failures; /* "a.yaml (decision-mismatch)" */
} Check;

typedef struct {
    GString *result, *diagnostics, *ending;
    size_t heading; /* the length of the Markdown's */
} Texts;

static Texts describe_findings(const Check *check, const Findings *findings, Arena *arena) {
    Texts texts = {arena_string(arena), arena_string(arena), arena_string(arena), 0};
    if (check->format == OUTPUT_GITHUB)
        report_findings_github(texts.result, findings);
    else if (check->format != OUTPUT_JSON)
        report_findings_text(texts.diagnostics, findings, check->colour_findings);
    else
        EACH (finding, *findings)
            json_write(g_string_append(texts.ending, ",\n  "), report_finding_json(arena, finding));
    return texts;
}

/* Another candidate's ship does not stand in for the one that is chosen or decided. */
static void require_ship(const Judgement *judgement, Findings *findings) {
    const char *whose = "the verdict";
    Verdict verdict = judgement->verdict;
    EACH (candidate, judgement->candidates)
        if (verdict == VERDICT_SHIP &&
            (candidate->variant->chosen || candidate->variant->decision == VERDICT_SHIP)) {
            whose = arena_concat(findings->arena, "the verdict on ", candidate->variant->name.label,
                                 NULL);
            verdict = candidate->verdict;
        }
    if (verdict == VERDICT_SHIP)
        return;
    findings_add(findings, CODE_NOT_SHIP, node_find(judgement->study->root, "rules")->key->span,
                 "--require ship is not met: %s is %s", whose, verdict_name(verdict));
    findings_help(findings,
                  "the verdict counts here, not the decision; its lines say what is short");
    findings_sort(findings);
}

static bool is_streamed(const Check *check, const Visit *visit) {
    return check->format == OUTPUT_JSON && visit->judgement &&
           visit->judgement->study->most_results > MOST_RESULTS_KEPT;
}

static void describe_opening(Texts *texts, const Visit *visit) {
    markdown_append_text(g_string_append(texts->ending, "\n## "), visit->record->path);
    texts->heading = g_string_append(texts->ending, visit->judgement ? "\n\n" : ": invalid\n")->len;
    if (visit->judgement)
        report_opening(texts->ending, visit->judgement);
}

static void prepare(Visit *visit, const void *context) {
    const Check *check = context;
    OutputFormat format = check->format;
    Record *record = visit->record;
    if (check->request->require_ship && visit->judgement)
        require_ship(visit->judgement, &record->findings);
    record_hide_draft(record);
    if (format != OUTPUT_JSON)
        record_quieten_draft(record);
    Texts *texts = visit->prepared = ARENA_NEW(record->arena, Texts, 1);
    *texts = describe_findings(check, &record->findings, record->arena);
    if (format == OUTPUT_MARKDOWN)
        describe_opening(texts, visit);
    else if (format != OUTPUT_JSON)
        report_verdict_text(texts->result, record->draft ? NULL : record->path, visit->judgement,
                            check->colour_results);
    else if (!is_streamed(check, visit))
        report_verdict_json(&(JsonWriter){.out = texts->result}, record->path, visit->judgement);
    if (format == OUTPUT_GITHUB)
        report_verdict_markdown(texts->ending, record->path, visit->judgement);
}

static ExitCode print(Check *check, const Texts *texts, const Findings *findings) {
    output_diagnostics(texts->diagnostics);
    output_result(texts->result);
    g_string_append_len(check->ending, texts->ending->str, (gssize)texts->ending->len);
    EACH (finding, *findings)
        if (finding->level >= (check->request->strict ? LEVEL_WARNING : LEVEL_ERROR)) {
            words_add(
                &check->failures,
                arena_printf(check->failures.arena, "%s (%s)",
                             finding->span.source ? finding->span.source->path : "the project",
                             code_name(finding->code)));
            break;
        }
    return findings_exit_code(findings, check->request->strict);
}

static ExitCode deliver(Visit *visit, void *context) {
    Check *check = context;
    const Texts *texts = visit->prepared;
    if (check->format == OUTPUT_JSON)
        fputs(check->records ? ",\n  " : "\n  ", stdout);
    if (is_streamed(check, visit))
        report_verdict_json(&(JsonWriter){.out = texts->result, .stream = stdout},
                            visit->record->path, visit->judgement);
    if (check->records++ == 0)
        check->first_heading = texts->heading;
    check->request->last_verdict = visit->judgement ? visit->judgement->verdict : VERDICT_NONE;
    check->by_verdict[check->request->last_verdict]++;
    return print(check, texts, &visit->record->findings);
}

static ExitCode deliver_findings(Findings *findings, void *context) {
    g_autoptr(Arena) arena = arena_new();
    Texts texts = describe_findings(context, findings, arena);
    return print(context, &texts, findings);
}

static void print_tally(const Check *check) {
    const size_t *counts = check->by_verdict;
    g_autoptr(GString) tally = g_string_new(NULL);
    g_string_printf(tally, "%zu records: %zu ship, %zu no-ship, %zu inconclusive, %zu invalid\n",
                    check->records, counts[VERDICT_SHIP], counts[VERDICT_NO_SHIP],
                    counts[VERDICT_INCONCLUSIVE], counts[VERDICT_NONE]);
    if (check->failures.count) {
        text_append_safe(g_string_append(tally, "check fails on "),
                         reason_some(&check->failures, MOST_FAILURES_NAMED));
        g_string_append_c(tally, '\n');
    }
    output_result(tally);
}

static void finish(const Check *check) {
    const GString *ending = check->ending;
    if (check->format == OUTPUT_JSON)
        printf("],\n \"findings\": [%s]}\n", ending->str + (ending->len > 0));
    else if (check->format == OUTPUT_MARKDOWN)
        output_markdown(ending->str + (check->records > 1 ? strlen("\n") : check->first_heading));
    else if (check->records > 1)
        print_tally(check);
}

ExitCode check_records(CheckRequest *request, RecordOptions *options, Operands paths) {
    /* Records are delivered beside other work, which has the options' arena. */
    g_autoptr(Arena) arena = arena_new();
    OutputFormat format = request->output->format;
    Check check = {request,
                   format,
                   output_has_colour(stdout),
                   output_has_colour(stderr),
                   format == OUTPUT_GITHUB ? request->output->summary : arena_string(arena),
                   .failures.arena = arena};
    if (format == OUTPUT_JSON)
        fputs("{\"format\": 1,\n \"studies\": [", stdout);
    Visitor visitor = {.advice = true,
                       .prepare = prepare,
                       .deliver = deliver,
                       .deliver_findings = deliver_findings};
    ExitCode code = records_visit(options, paths, &visitor, &check);
    finish(&check);
    return output_close(request->output, code);
}

static ExitCode run(int argc, char **argv) {
    static const char *const requirements[] = {"ship", NULL};
    g_auto(RecordOptions) options;
    record_options_init(&options);
    g_auto(Output) output = {.choices = "text|json|github|markdown"};
    g_autofree char *requirement = NULL;
    gboolean strict = FALSE;
    const GOptionEntry flags[] = {
        {"require", 0, 0, G_OPTION_ARG_FILENAME, &requirement,
         "Exit 1 unless every study's verdict is ship", "ship"},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &strict, "Exit 1 on a warning too", NULL},
        OUTPUT_FLAG(output),
        SINCE_FLAG(options),
        G_OPTION_ENTRY_NULL};
    Operands paths;
    if (!command_parse(&check_command, argc, argv, flags, options.flags, &paths) ||
        !output_open(&output, &check_command) ||
        command_choice(&check_command, "--require", requirement, requirements) < 0)
        return EXIT_NO_ANSWER;
    CheckRequest request = {&output, requirement != NULL, strict, VERDICT_NONE};
    return check_records(&request, &options, paths);
}

const Command check_command = {"check", "[PATH...]",
                               "Validate records, apply the rules, and say why", run};
