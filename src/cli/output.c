#include "cli/output.h"

#include "base/text.h"
#include "markdown/markdown.h"
#include "report/check/findings.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void output_start(void) {
    /* A failed write is exit 2, not death by a signal. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* A file that we open must not take a closed stream's number and receive its output. */
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

ExitCode output_finish(ExitCode code) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return code;
    return output_error("cannot write to standard output");
}

bool output_has_colour(FILE *stream) {
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(fileno(stream)) && !(no_colour && *no_colour) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void output_result(const GString *text) {
    fwrite(text->str, 1, text->len, stdout);
}

static bool goes_to_a_file(void) {
    struct stat status;
    return fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

static bool may_go_to_a_runner(void) {
    return g_strcmp0(g_getenv("GITHUB_ACTIONS"), "true") == 0 && !goes_to_a_file();
}

void output_markdown(const char *markdown) {
    g_autoptr(Arena) arena = arena_new();
    /* A backslash shows in code, and nowhere else. */
    const char *mask = may_go_to_a_runner() ? markdown : markdown_without_code(arena, markdown);
    fputs(goes_to_a_file() ? markdown : text_without_commands(arena, markdown, mask), stdout);
}

void output_patch(const char *patch, bool annotations) {
    g_autoptr(Arena) arena = arena_new();
    if (!(annotations || may_go_to_a_runner()) ||
        strcmp(text_without_commands(arena, patch, patch), patch) == 0) {
        fputs(patch, stdout);
        return;
    }
    /* No text holds its own checksum, so the patch cannot end the pause. `git apply` skips both
     * lines. */
    g_autofree char *token = g_compute_checksum_for_string(G_CHECKSUM_SHA256, patch, -1);
    printf("::stop-commands::%s\n%s::%s::\n", token, patch, token);
}

void output_diagnostics(const GString *text) {
    if (text->len == 0)
        return;
    fflush(stdout); /* keeps the order when both streams go to one log */
    fwrite(text->str, 1, text->len, stderr);
}

ExitCode output_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) line = g_string_new("studygate: error: ");
    text_append_safe(line, message);
    output_diagnostics(g_string_append_c(line, '\n'));
    return EXIT_NO_ANSWER;
}

ExitCode output_findings(Findings *findings, bool annotations) {
    g_autoptr(GString) text = g_string_new(NULL);
    findings_sort(findings);
    if (annotations) {
        report_findings_github(text, findings);
        output_result(text);
    } else if (findings->count > 0) {
        report_findings_text(text, findings, output_has_colour(stderr));
        output_diagnostics(text);
    }
    return findings_exit_code(findings, false);
}
