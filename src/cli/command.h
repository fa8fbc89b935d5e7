/* A command: flags in, exit code out. */
#pragma once

#include "base/finding.h"

typedef struct Command Command;

struct Command {
    const char *name;
    const char *operands; /* for the usage line, such as "[PATH...]" */
    const char *summary;
    /* argv[0] is the command's name. */
    ExitCode (*run)(int argc, char **argv);
};

/* The operands that are left once the flags are read. */
typedef struct {
    char **items;
    size_t count;
} Operands;

/* Reads the flags of `flags` and of `more_flags` (either may be NULL). Text flags are
 * G_OPTION_ARG_FILENAME, since GLib refuses other non-ASCII text in the C locale. False after a
 * usage error. --help prints and exits. */
bool command_parse(const Command *command, int argc, char **argv, const GOptionEntry *flags,
                   const GOptionEntry *more_flags, Operands *operands);

/* Prints the reason and the usage line, and returns EXIT_NO_ANSWER. */
ExitCode command_usage_error(const Command *command, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The index of `word` among the NULL-ended `choices`: 0 for NULL, and -1 after a usage error. */
int command_choice(const Command *command, const char *flag, const char *word,
                   const char *const *choices);
