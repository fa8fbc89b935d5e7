/* The table of commands, and the start of the program. */
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"

#include <string.h>

extern const Command compare_command, check_command, render_command, readme_command, lint_command,
    index_command, plot_command, pr_command, diff_command, gate_command, stale_command,
    measure_command, scan_command, init_command, schema_command, explain_command;

static const Command *const commands[] = {&compare_command,
                                          &check_command,
                                          &render_command,
                                          &readme_command,
                                          &lint_command,
                                          &index_command,
                                          &plot_command,
                                          &pr_command,
                                          &diff_command,
                                          &gate_command,
                                          &stale_command,
                                          &measure_command,
                                          &scan_command,
                                          &init_command,
                                          &schema_command,
                                          &explain_command,
                                          NULL};

static void print_overview(FILE *stream) {
    fputs("studygate decides from a study record whether a reduced-precision model ships,\n"
          "and keeps its README section and pull request true to the measurements.\n\n"
          "usage: studygate COMMAND [OPTION...] [ARGUMENT...]\n\nCommands:\n",
          stream);
    for (const Command *const *command = commands; *command; command++)
        fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs(
        "  help      Print this, or a command's options and an example\n\n"
        "Exit status: 0 all is well, 1 the answer is no, 2 there is no answer.\n"
        "Start with: studygate init --policy > studygate.yaml; the tutorial is docs/tutorial.md\n",
        stream);
}

static ExitCode run_command(int argc, char **argv) {
    g_autoptr(Arena) arena = arena_new();
    Words names = {.arena = arena};
    for (const Command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, argv[0]) == 0)
            return (*command)->run(argc, argv);
        words_add(&names, (*command)->name);
    }
    return output_error("unknown command \"%s\"; %s", argv[0], words_suggest(&names, argv[0]));
}

static ExitCode run(int argc, char **argv) {
    static const char *const help_words[] = {"help", "--help", "-h", NULL};
    if (argc == 0) {
        print_overview(stderr);
        return EXIT_NO_ANSWER;
    }
    if (strcmp(argv[0], "--version") == 0) {
        puts("studygate " STUDYGATE_VERSION);
        return EXIT_WELL;
    }
    if (!g_strv_contains(help_words, argv[0]))
        return run_command(argc, argv);
    if (argc == 1 || g_strv_contains(help_words, argv[1])) {
        print_overview(stdout);
        return EXIT_WELL;
    }
    /* "help pr body" is "pr body --help". */
    memmove(argv, argv + 1, (size_t)(argc - 1) * sizeof *argv);
    argv[argc - 1] = "--help";
    return run_command(argc, argv);
}

int main(int argc, char **argv) {
    output_start();
    return (int)output_finish(run(argc - 1, argv + 1));
}
