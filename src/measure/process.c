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

typedef struct Process Process;

typedef struct {
    Process *process;
    int descriptor; /* -1 at its end */
    guint watch;
} Stream;

struct Process {
    const Launch *launch;
    const Watcher *watcher;
    Stream output, errors;
    bool exited, flooded;
    int status;
    gint64 started, ended;
};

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
    Process *process = stream->process;
    char bytes[64 * 1024];
    ssize_t got = stream->descriptor < 0 ? 0 : read(stream->descriptor, bytes, sizeof bytes);
    if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
        stream_close(stream);
    if (got <= 0)
        return false;
    bool is_errors = stream == &process->errors;
    GString *kept = is_errors ? process->launch->errors : process->launch->output;
    if (is_errors)
        process->watcher->on_stderr(bytes, (size_t)got, process->watcher->context);
    if (kept->len + (size_t)got <= LIMIT_EVIDENCE_BYTES)
        g_string_append_len(kept, bytes, got);
    else if (!is_errors)
        process->flooded = true;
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
    process->exited = true;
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

static bool is_silent(const Process *process) {
    return process->output.descriptor < 0 && process->errors.descriptor < 0;
}

static void ask_to_stop(const Process *process, pid_t group) {
    gint64 deadline = g_get_monotonic_time() + GRACE_MICROSECONDS;
    kill(-group, SIGTERM);
    kill(-group, SIGCONT);
    while (!(process->exited && is_silent(process)) && g_get_monotonic_time() < deadline)
        wait_for_event();
}

static ProcessResult describe_end(Arena *arena, const Process *process, bool timed_out) {
    if (*process->watcher->interrupt)
        return (ProcessResult){.ending = ENDED_INTERRUPTED};
    if (process->flooded)
        return (ProcessResult){.ending = ENDED_FLOODED};
    const char *cause = NULL;
    if (timed_out)
        cause =
            arena_printf(arena, "timeout after %s s", number_exact(process->launch->timeout).text);
    else if (WIFSIGNALED(process->status))
        cause = arena_printf(arena, "killed by signal %d", WTERMSIG(process->status));
    else if (WEXITSTATUS(process->status) != 0)
        cause = arena_printf(arena, "exit status %d", WEXITSTATUS(process->status));
    return (ProcessResult){cause ? ENDED_FAILED : ENDED_WELL, cause,
                           (double)(process->ended - process->started) / G_USEC_PER_SEC};
}

static ProcessResult supervise(Arena *arena, Process *process, GPid shell, const Guard *guard) {
    g_child_watch_add_full(G_PRIORITY_HIGH, shell, on_exit_of_shell, process, NULL);
    stream_watch(&process->output);
    stream_watch(&process->errors);
    gint64 deadline = process->started + (gint64)(process->launch->timeout * G_USEC_PER_SEC);
    while (!process->exited && !process->flooded && !*process->watcher->interrupt &&
           g_get_monotonic_time() < deadline)
        wait_for_event();
    bool cut_short = !process->exited;
    if (cut_short)
        ask_to_stop(process, guard->group);
    if (!process->exited)
        kill(shell, SIGKILL); /* timeout(1) and setsid(1) leave the group */
    guard_end(guard);
    while (!process->exited)
        wait_for_event();
    stream_finish(&process->output);
    stream_finish(&process->errors);
    /* A scheduler signals us and the command at once. Notice ours, so as not to blame it. */
    g_main_context_iteration(NULL, FALSE);
    return describe_end(arena, process, cut_short);
}

ProcessResult process_run(Arena *arena, const Launch *launch, const Watcher *watcher) {
    Guard guard;
    if (!guard_start(&guard))
        return (ProcessResult){.ending = ENDED_UNSTARTED, .cause = g_strerror(errno)};
    char *arguments[] = {"bash", "--norc", "-eo", "pipefail", "-c", (char *)launch->command, NULL};
    Process process = {
        launch, watcher, {&process, -1, 0}, {&process, -1, 0}, .started = g_get_monotonic_time()};
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        (launch->output ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL);
    g_autoptr(GError) error = NULL;
    GPid shell = 0;
    if (g_spawn_async_with_pipes(
            launch->folder, arguments, launch->environment, flags, join_group, &guard, &shell, NULL,
            launch->output ? &process.output.descriptor : NULL, &process.errors.descriptor, &error))
        return supervise(arena, &process, shell, &guard);
    guard_end(&guard);
    return (ProcessResult){.ending = ENDED_UNSTARTED, .cause = arena_strdup(arena, error->message)};
}
