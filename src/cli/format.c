#include "cli/format.h"

#include "base/limits.h"

#include <errno.h>
#include <string.h>

/* As many whole lines as GitHub takes. */
static ExitCode write_step_summary(const GString *markdown) {
    static const char cut_notice[] = "\nThe rest is in the log: a step summary holds 1 MiB.\n";
    const char *path = g_getenv("GITHUB_STEP_SUMMARY");
    if (!path || !*path)
        return EXIT_WELL;
    FILE *file = fopen(path, "a");
    if (file) {
        /* GitHub drops a larger summary whole. */
        long room = MEBIBYTE - (long)sizeof cut_notice - MAX(ftell(file), 0);
        size_t length = MIN(markdown->len, (size_t)MAX(room, 0));
        while (length < markdown->len && length > 0 && markdown->str[length - 1] != '\n')
            length--;
        fwrite(markdown->str, 1, length, file);
        if (length < markdown->len && room > 0)
            fputs(cut_notice, file);
        bool failed = ferror(file);
        if (fclose(file) == 0 && !failed)
            return EXIT_WELL;
    }
    return output_error("cannot write the step summary %s: %s", path, g_strerror(errno));
}

bool output_open(Output *output, const Command *command) {
    static const char *const names[] = {
        [OUTPUT_TEXT] = "text",         [OUTPUT_GITHUB] = "github", [OUTPUT_JSON] = "json",
        [OUTPUT_MARKDOWN] = "markdown", [OUTPUT_CSV] = "csv",       [OUTPUT_LIST] = "list"};
    g_auto(GStrv) choices = g_strsplit(output->choices, "|", -1);
    int choice = command_choice(command, "--format", output->word, (const char *const *)choices);
    for (size_t i = 0; choice >= 0 && i < G_N_ELEMENTS(names); i++)
        if (strcmp(names[i], choices[choice]) == 0)
            output->format = (OutputFormat)i;
    output->summary = g_string_new(NULL);
    return choice >= 0;
}

ExitCode output_close(const Output *output, ExitCode code) {
    ExitCode written = output->format == OUTPUT_GITHUB && output->summary->len
                           ? write_step_summary(output->summary)
                           : EXIT_WELL;
    return MAX(code, written);
}

void output_clear(Output *output) {
    g_free(output->word);
    if (output->summary)
        g_string_free(output->summary, TRUE);
}
