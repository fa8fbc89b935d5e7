#include "cli/measure_progress.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static void erase(ProgressDisplay *display) {
    if (display->drawn)
        fputs("\r\033[K", stderr);
    display->drawn = false;
}

static void start_line(ProgressDisplay *display) {
    erase(display);
    if (display->line_is_shared)
        fputc('\n', stderr);
    display->line_is_shared = false;
}

static const char *step_text(Arena *arena, const Plan *plan, size_t step) {
    if (step < plan->warmup)
        return arena_printf(arena, "warm-up %zu of %zu", step + 1, plan->warmup);
    return arena_printf(arena, "round %zu of %zu", plan_round(plan, step), plan->rounds);
}

static const char *time_left_text(Arena *arena, const ProgressDisplay *display) {
    double passed = (double)(g_get_monotonic_time() - display->since) / G_USEC_PER_SEC;
    if (isnan(display->progress.seconds_left))
        return "";
    double seconds = fmax(1, ceil(display->progress.seconds_left - passed));
    if (seconds < 100)
        return arena_printf(arena, ", about %.0f s left", seconds);
    double minutes = round(seconds / 60);
    if (minutes < 100)
        return arena_printf(arena, ", about %.0f min left", minutes);
    return arena_printf(arena, ", about %.0f h %.0f min left", floor(minutes / 60),
                        fmod(minutes, 60));
}

static gboolean draw(void *context) {
    ProgressDisplay *display = context;
    if (display->line_is_shared || !display->progress.subject)
        return G_SOURCE_CONTINUE;
    g_autoptr(Arena) arena = arena_new();
    const char *line = arena_concat(arena, step_text(arena, display->plan, display->progress.step),
                                    time_left_text(arena, display), ": ",
                                    subject_name(arena, display->progress.subject), NULL);
    /* A line that wraps cannot be erased. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", (window.ws_col ? window.ws_col : 80) - 1, line);
    display->drawn = true;
    return G_SOURCE_CONTINUE;
}

static void on_start(const Progress *progress, void *context) {
    ProgressDisplay *display = context;
    bool new_step = !display->progress.subject || display->progress.step != progress->step;
    display->progress = *progress;
    display->since = g_get_monotonic_time();
    if (display->line_is_shared)
        start_line(display);
    if (display->on_terminal) {
        draw(display);
    } else if (new_step) {
        g_autoptr(Arena) arena = arena_new();
        fprintf(stderr, "%s\n", step_text(arena, display->plan, progress->step));
    }
}

static void on_stderr(const char *bytes, size_t length, void *context) {
    ProgressDisplay *display = context;
    erase(display);
    fwrite(bytes, 1, length, stderr);
    display->line_is_shared = bytes[length - 1] != '\n';
}

static void on_failure(const Subject *subject, const char *cause, void *context) {
    g_autoptr(Arena) arena = arena_new();
    start_line(context);
    fprintf(stderr, "%s failed: %s\n", subject_name(arena, subject), cause);
}

JobWatcher progress_start(ProgressDisplay *display, const Plan *plan, const int *interrupt) {
    bool on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    *display = (ProgressDisplay){.plan = plan, .on_terminal = on_terminal};
    if (on_terminal)
        display->ticker = g_timeout_add_seconds(1, draw, display);
    return (JobWatcher){{interrupt, on_stderr, display}, on_start, on_failure};
}

void progress_stop(ProgressDisplay *display) {
    start_line(display);
    if (display->ticker)
        g_source_remove(display->ticker);
}
