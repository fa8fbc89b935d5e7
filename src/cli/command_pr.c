/* `pr`, with `pr title` and `pr body`. In each subcommand, argv[0] is its own word. */
#include "base/text.h"
#include "cli/output.h"
#include "cli/records.h"
#include "pr/generate.h"

#include <string.h>

extern const Command pr_command, pr_title_command, pr_body_command, pr_validate_command;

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

static ExitCode run_generator(const Command *command, int argc, char **argv,
                              const GOptionEntry *flags, Request *request) {
    static const Visitor visitor = {.deliver = deliver};
    g_auto(RecordOptions) options;
    record_options_init(&options);
    Operands operands;
    if (!command_parse(command, argc, argv, flags, options.flags, &operands))
        return EXIT_NO_ANSWER;
    return records_visit_one(command, &options, operands, &visitor, request);
}

static ExitCode run_title(int argc, char **argv) {
    return run_generator(&pr_title_command, argc, argv, NULL, &(Request){.is_title = true});
}

static ExitCode run_body(int argc, char **argv) {
    Request request = {0};
    const GOptionEntry flags[] = {{"self-reviewed", 0, 0, G_OPTION_ARG_NONE, &request.self_reviewed,
                                   "Tick the box that says you have reviewed the change", NULL},
                                  G_OPTION_ENTRY_NULL};
    return run_generator(&pr_body_command, argc, argv, flags, &request);
}

const Command pr_title_command = {"pr title", "RECORD", "Print the title of a study's pull request",
                                  run_title};

const Command pr_body_command = {"pr body", "RECORD",
                                 "Print the description of a study's pull request", run_body};

static const Command *const subcommands[] = {&pr_title_command, &pr_body_command,
                                             &pr_validate_command};

static const char *word_of(const Command *subcommand) {
    return subcommand->name + strlen("pr ");
}

static ExitCode print_help(void) {
    g_autoptr(GString) help = g_string_new(NULL);
    g_string_printf(help, "usage: studygate pr %s\n\n%s.\n\n", pr_command.operands,
                    pr_command.summary);
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
        g_string_append_printf(help, "  %-9s %s\n", word_of(subcommands[i]),
                               subcommands[i]->summary);
    output_result(g_string_append(help, "\nFor the options of one: studygate help pr body\n"));
    return EXIT_WELL;
}

static ExitCode run(int argc, char **argv) {
    if (argc < 2)
        return command_usage_error(&pr_command, "pr needs title, body or validate");
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        return print_help();
    g_autoptr(Arena) arena = arena_new();
    Words words = {.arena = arena};
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++) {
        if (strcmp(word_of(subcommands[i]), argv[1]) == 0)
            return subcommands[i]->run(argc - 1, argv + 1);
        words_add(&words, word_of(subcommands[i]));
    }
    return command_usage_error(&pr_command, "unknown command \"pr %s\"; %s", argv[1],
                               words_suggest(&words, argv[1]));
}

const Command pr_command = {"pr", "(title | body | validate) ...",
                            "Write a pull request's title and description, or check a description",
                            run};
