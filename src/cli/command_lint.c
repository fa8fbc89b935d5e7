#include "base/limits.h"
#include "cli/command.h"
#include "cli/output.h"
#include "markdown/escape.h"
#include "markdown/lint.h"
#include "project/file.h"

#include <string.h>

extern const Command lint_command;

static ExitCode lint_file(const char *path, bool annotations, GString *summary) {
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    const Source *source =
        strcmp(path, "-") == 0
            ? file_read_standard_input(LIMIT_MARKDOWN_BYTES, "a Markdown file", &findings)
            : file_read(path, LIMIT_MARKDOWN_BYTES, "a Markdown file", &findings);
    if (source && findings_require_utf8(&findings, source))
        lint_markdown(outline_read(arena, source), &findings);
    if (findings.count) {
        markdown_append_code(g_string_append(summary, "- "), path, false);
        g_string_append_printf(summary, ": %zu error%s\n", findings.count,
                               findings.count > 1 ? "s" : "");
    }
    return output_findings(&findings, annotations);
}

static ExitCode run(int argc, char **argv) {
    static const char *const formats[] = {"text", "github", NULL};
    g_autofree char *format_name = NULL;
    const GOptionEntry flags[] = {{"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
                                   "How to print findings (default: text)", "text|github"},
                                  G_OPTION_ENTRY_NULL};
    Operands files;
    if (!command_parse(&lint_command, argc, argv, flags, NULL, &files))
        return EXIT_NO_ANSWER;
    int format = command_choice(&lint_command, "--format", format_name, formats);
    if (format < 0)
        return EXIT_NO_ANSWER;
    if (files.count == 0)
        return command_usage_error(&lint_command, "name a Markdown file, or - for standard input");
    g_autoptr(GString) summary = g_string_new("### Markdown lint\n\n");
    ExitCode code = EXIT_WELL;
    size_t clean = 0;
    EACH (path, files) {
        ExitCode own = lint_file(*path, format == 1, summary);
        clean += own == EXIT_WELL;
        code = MAX(code, own);
    }
    g_string_append_printf(summary, "- %zu of %zu clean\n\n", clean, files.count);
    ExitCode summarised = format == 1 ? output_step_summary(summary) : EXIT_WELL;
    return MAX(code, summarised);
}

const Command lint_command = {"lint", "FILE...",
                              "Check Markdown files for what GitHub would show wrongly", run};
