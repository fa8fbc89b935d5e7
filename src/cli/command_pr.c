#include "base/text.h"
#include "cli/output.h"
#include "cli/pr.h"

#include <string.h>

extern const Command pr_command;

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
