/* One run of a shell command, in a process group that does not outlive it. */
#pragma once

#include "base/arena.h"

/* How the caller takes part while a command runs. Events come from GLib's default main context. */
typedef struct {
    const int *interrupt; /* a signal's number once the run is to stop, and 0 until then */
    void (*on_stderr)(const char *bytes, size_t length, void *context);
    void *context;
} Watcher;

typedef struct {
    const char *command, *folder;
    char **environment;
    double timeout;  /* in seconds */
    GString *output; /* takes its stdout; NULL discards that */
    GString *errors; /* takes a copy of its stderr, up to a limit */
} Launch;

typedef enum {
    ENDED_WELL,
    ENDED_FAILED,      /* the command's own fault: an exit status, a signal or the timeout */
    ENDED_INTERRUPTED, /* by the caller */
    ENDED_UNSTARTED,
    ENDED_FLOODED, /* its output passed the limit */
} Ending;

typedef struct {
    Ending ending;
    const char *cause; /* of a failure, or of not starting */
    double seconds;
} ProcessResult;

ProcessResult process_run(Arena *arena, const Launch *launch, const Watcher *watcher);
