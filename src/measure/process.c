/* Starts a command, reads what it prints, and sees that none of its processes is left. */
#include "base/limits.h"
#include "base/number.h"
#include "measure/private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* Time for srun, ssh or a container to pass the request to stop on. */
enum { GRACE_MICROSECONDS = 2 * G_USEC_PER_SEC, LONGEST_WAIT_MILLISECONDS = 50 };

/* Leads the command's process group, and kills it when the pipe closes. The kernel closes the pipe
 * when studygate dies, however that comes about. */
typedef struct {
    pid_t group;
    int pipe;
} Guard;

/* A pipe from the command. */
typedef struct {
    int descriptor; /* -1 at its end */
    GString *kept;
    void (*echo)(const char *bytes, size_t length); /* or NULL */
    guint watch;
    bool is_flooded; /* it has passed the limit, and the rest is not kept */
} Stream;

typedef struct {
    Stream output, errors;
    int status;
    gint64 started, ended; /* `ended` is 0 while the shell runs */
} Process;

static bool guard_start(Guard *guard) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    *guard = (Guard){fork(), ends[1]};
    if (guard->group == 0) {
        char byte = 0;
        close(ends[1]);
        if (setpgid(0, 0) == 0 && read(ends[0], &byte, 1) <= 0)
            kill(0, SIGKILL);
        _exit(1);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    close(ends[0]);
    if (guard->group < 0) {
        close(ends[1]);
        return false;
    }
    setpgid(guard->group, guard->group); /* in case the child has not done so yet */
    return true;
}

static void guard_end(const Guard *guard) {
    kill(-guard->group, SIGKILL);
    close(guard->pipe);
    while (waitpid(guard->group, NULL, 0) < 0 && errno == EINTR)
        continue;
}

static void join_group(void *guard) {
    if (setpgid(0, ((const Guard *)guard)->group) != 0)
        _exit(126);
}

static void stream_close(Stream *stream) {
    if (stream->descriptor < 0)
        return;
    g_source_remove(stream->watch);
    close(stream->descriptor);
    stream->descriptor = -1;
}

/* Returns whether any bytes were read. */
static bool stream_read(Stream *stream) {
    char bytes[64 * 1024];
    ssize_t got = stream->descriptor < 0 ? 0 : read(stream->descriptor, bytes, sizeof bytes);
    if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
        stream_close(stream);
    if (got <= 0)
        return false;
    if (stream->echo)
        stream->echo(bytes, (size_t)got);
    stream->is_flooded |= stream->kept->len + (size_t)got > LIMIT_EVIDENCE_BYTES;
    if (!stream->is_flooded)
        g_string_append_len(stream->kept, bytes, got);
    return true;
}

static gboolean on_readable(int descriptor, GIOCondition condition, void *stream) {
    (void)descriptor, (void)condition;
    stream_read(stream);
    return G_SOURCE_CONTINUE;
}

static void stream_watch(Stream *stream) {
    if (stream->descriptor < 0)
        return;
    g_unix_set_fd_nonblocking(stream->descriptor, TRUE, NULL);
    stream->watch = g_unix_fd_add(stream->descriptor, G_IO_IN | G_IO_HUP, on_readable, stream);
}

/* Takes what the pipe still holds. A daemon that left the group could go on writing for ever. */
static void stream_finish(Stream *stream) {
    for (int reads = 0; reads < 16 && stream_read(stream); reads++)
        continue;
    stream_close(stream);
}

static void on_exit_of_shell(GPid shell, int status, void *context) {
    (void)shell;
    Process *process = context;
    process->ended = g_get_monotonic_time();
    process->status = status;
}

static gboolean on_wake(void *context) {
    (void)context;
    return G_SOURCE_CONTINUE;
}

static void wait_for_event(void) {
    guint wake = g_timeout_add(LONGEST_WAIT_MILLISECONDS, on_wake, NULL);
    g_main_context_iteration(NULL, TRUE);
    g_source_remove(wake);
}

static bool is_over(const Process *process) {
    return process->ended && process->output.descriptor < 0 && process->errors.descriptor < 0;
}

static void ask_to_stop(const Process *process, pid_t group) {
    gint64 deadline = g_get_monotonic_time() + GRACE_MICROSECONDS;
    kill(-group, SIGTERM);
    kill(-group, SIGCONT);
    while (!is_over(process) && g_get_monotonic_time() < deadline)
        wait_for_event();
}

/* Returns whether the shell had to be stopped. */
static bool supervise(const Job *job, Process *process, GPid shell, const Guard *guard) {
    g_child_watch_add_full(G_PRIORITY_HIGH, shell, on_exit_of_shell, process, NULL);
    stream_watch(&process->output);
    stream_watch(&process->errors);
    gint64 deadline = process->started + (gint64)(job->timeout * G_USEC_PER_SEC);
    while (!process->ended && !process->output.is_flooded && !*job->watcher->interrupt &&
           g_get_monotonic_time() < deadline)
        wait_for_event();
    bool cut_short = !process->ended;
    if (cut_short)
        ask_to_stop(process, guard->group);
    if (!process->ended)
        kill(shell, SIGKILL); /* timeout(1) and setsid(1) leave the group */
    guard_end(guard);
    while (!process->ended)
        wait_for_event();
    stream_finish(&process->output);
    stream_finish(&process->errors);
    /* A scheduler signals us and the command at once. Notice ours, so as not to blame it. */
    g_main_context_iteration(NULL, FALSE);
    return cut_short;
}

static ProcessResult describe_end(const Job *job, const Process *process, bool timed_out) {
    ProcessResult result = {.seconds =
                                (double)(process->ended - process->started) / G_USEC_PER_SEC};
    if (*job->watcher->interrupt) {
        result.ending = JOB_INTERRUPTED;
    } else if (process->output.is_flooded) {
        findings_add(job->findings, CODE_LIMIT, job->turn.stage->command->span,
                     "the output of %s is larger than the limit of 256 MiB",
                     subject_name(job->arena, job->turn.subject));
        result.ending = JOB_FAULTY;
    } else if (timed_out) {
        result.failed =
            arena_printf(job->arena, "timeout after %s s", number_exact(job->timeout).text);
    } else if (WIFSIGNALED(process->status)) {
        result.failed = arena_printf(job->arena, "killed by signal %d", WTERMSIG(process->status));
    } else if (WEXITSTATUS(process->status) != 0) {
        result.failed = arena_printf(job->arena, "exit status %d", WEXITSTATUS(process->status));
    }
    return result;
}

static ProcessResult report_unstarted(const Job *job, const char *cause) {
    findings_add(job->findings, CODE_BAD_MEASURE, job->turn.stage->command->span,
                 "cannot start bash: %s", cause);
    return (ProcessResult){.ending = JOB_FAULTY};
}

ProcessResult process_run(const Job *job, const Launch *launch) {
    Guard guard;
    if (!guard_start(&guard))
        return report_unstarted(job, g_strerror(errno));
    char *arguments[] = {"bash", "--norc", "-eo", "pipefail", "-c", (char *)launch->command, NULL};
    Process process = {{-1, .kept = launch->output},
                       {-1, launch->errors, .echo = job->watcher->on_stderr},
                       .started = g_get_monotonic_time()};
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        (launch->output ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL);
    g_autoptr(GError) error = NULL;
    GPid shell = 0;
    if (g_spawn_async_with_pipes(job->folder->path, arguments, launch->environment, flags,
                                 join_group, &guard, &shell, NULL,
                                 launch->output ? &process.output.descriptor : NULL,
                                 &process.errors.descriptor, &error))
        return describe_end(job, &process, supervise(job, &process, shell, &guard));
    guard_end(&guard);
    return report_unstarted(job, error->message);
}
