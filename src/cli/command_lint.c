/* `lint`. */
#include "cli/format.h"
#include "cli/pr.h"
#include "markdown/markdown.h"

extern const Command lint_command;

static ExitCode lint_file(const char *path, const Output *output) {
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    const Source *source = pr_read_description(path, &findings);
    if (source)
        markdown_lint(source, &findings);
    if (findings.count) {
        markdown_append_code_span(g_string_append(output->summary, "- "), path);
        g_string_append_printf(output->summary, ": %zu error%s\n", findings.count,
                               findings.count > 1 ? "s" : "");
    }
    return output_findings(&findings, output->format == OUTPUT_GITHUB);
}

static ExitCode run(int argc, char **argv) {
    g_auto(Output) output = {.choices = "text|github"};
    const GOptionEntry flags[] = {OUTPUT_FLAG(output), G_OPTION_ENTRY_NULL};
    Operands files;
    if (!command_parse(&lint_command, argc, argv, flags, NULL, &files) ||
        !output_open(&output, &lint_command))
        return EXIT_NO_ANSWER;
    if (files.count == 0)
        return command_usage_error(&lint_command, "name a Markdown file, or - for standard input");
    g_string_append(output.summary, "### Markdown lint\n\n");
    ExitCode code = EXIT_WELL;
    size_t clean = 0;
    EACH (path, files) {
        ExitCode own = lint_file(*path, &output);
        clean += own == EXIT_WELL;
        code = MAX(code, own);
    }
    g_string_append_printf(output.summary, "- %zu of %zu clean\n\n", clean, files.count);
    return output_close(&output, code);
}

const Command lint_command = {"lint", "FILE...",
                              "Check Markdown files for what GitHub would show wrongly", run};
