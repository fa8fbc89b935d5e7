/* `pr title` and `pr body`. */
#include "cli/output.h"
#include "cli/pr.h"
#include "cli/records.h"
#include "pr/generate.h"

typedef struct {
    bool is_title;
    gboolean self_reviewed;
} Request;

static const char *generate(const Request *request, const Judgement *judgement,
                            Findings *findings) {
    if (request->is_title)
        return pr_title(judgement, findings);
    const PrTemplate *template = pr_template_load(judgement->study->policy, findings);
    return template ? pr_body(judgement, template, request->self_reviewed, findings) : NULL;
}

static ExitCode deliver(Visit *visit, void *context) {
    Record *record = visit->record;
    const char *text =
        visit->judgement ? generate(context, visit->judgement, &record->findings) : NULL;
    if (text)
        output_result(g_string_append(arena_string(record->arena), text));
    return output_findings(&record->findings, false);
}

static ExitCode run(const Command *command, int argc, char **argv, const GOptionEntry *flags,
                    Request *request) {
    static const Visitor visitor = {.deliver = deliver};
    g_auto(RecordOptions) options;
    record_options_init(&options);
    Operands operands;
    if (!command_parse(command, argc, argv, flags, options.flags, &operands))
        return EXIT_NO_ANSWER;
    return records_visit_one(command, &options, operands, &visitor, request);
}

static ExitCode run_title(int argc, char **argv) {
    return run(&pr_title_command, argc, argv, NULL, &(Request){.is_title = true});
}

static ExitCode run_body(int argc, char **argv) {
    Request request = {0};
    const GOptionEntry flags[] = {{"self-reviewed", 0, 0, G_OPTION_ARG_NONE, &request.self_reviewed,
                                   "Tick the box that says you have reviewed the change", NULL},
                                  G_OPTION_ENTRY_NULL};
    return run(&pr_body_command, argc, argv, flags, &request);
}

const Command pr_title_command = {"pr title", "RECORD", "Print the title of a study's pull request",
                                  run_title};

const Command pr_body_command = {"pr body", "RECORD",
                                 "Print the description of a study's pull request", run_body};
