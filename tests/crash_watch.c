/* tests/run.sh loads this into what a test runs. It notes a crash of studygate in the file that
 * CRASH_LOG names, so the test fails even if it never looks at the exit code. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *log_path;

static void note_crash(int number) {
    static const char line[] = "studygate crashed\n";
    if (write(open(log_path, O_WRONLY | O_CREAT | O_APPEND, 0600), line, sizeof line - 1) < 0)
        _exit(EXIT_FAILURE);
    raise(number);
}

__attribute__((constructor)) static void watch(void) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    struct sigaction action = {.sa_handler = note_crash, .sa_flags = (int)SA_RESETHAND};
    log_path = getenv("CRASH_LOG");
    if (log_path && strcmp(program_invocation_short_name, "studygate") == 0)
        for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
            sigaction(crashes[i], &action, NULL);
}
