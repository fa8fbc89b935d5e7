/* What `measure` shows on stderr while it works: one live line on a terminal, else one a round. */
#pragma once

#include "measure/job.h"

typedef struct {
    const Plan *plan;
    bool on_terminal;
    bool drawn;          /* the live line is on the screen */
    bool line_is_shared; /* the command's stderr stopped in the middle of a line */
    Progress progress;
    gint64 since; /* the start of that run */
    guint ticker;
} ProgressDisplay;

/* `display` must stay where it is until it is stopped. */
JobWatcher progress_start(ProgressDisplay *display, const Plan *plan, const int *interrupt);
void progress_stop(ProgressDisplay *display);
