/* --format, and GitHub's step summary. */
#pragma once

#include "cli/command.h"
#include "cli/output.h"

typedef enum {
    OUTPUT_TEXT,
    OUTPUT_GITHUB,
    OUTPUT_JSON,
    OUTPUT_MARKDOWN,
    OUTPUT_CSV,
    OUTPUT_LIST
} OutputFormat;

/* A command's --format, and its step summary. Starts as {.choices = "text|github"}, under g_auto.
 */
typedef struct {
    const char *choices; /* the first is the default */
    char *word;
    /* Set by output_open. */
    OutputFormat format;
    GString *summary; /* Markdown */
} Output;

#define OUTPUT_FLAG(output)                                                                        \
    {                                                                                              \
        "format", 0, 0, G_OPTION_ARG_FILENAME, &(output).word,                                     \
            "How to print (default: the first)", (output).choices                                  \
    }

/* Call it once the flags are read. False after a usage error. */
bool output_open(Output *output, const Command *command);

/* Under `github`, appends the summary to $GITHUB_STEP_SUMMARY. Returns `code`, or a higher one if
 * that fails. */
ExitCode output_close(const Output *output, ExitCode code);

void output_clear(Output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)
