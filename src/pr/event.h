/* The pull request in a GitHub event file. */
#pragma once

#include "base/finding.h"

typedef struct {
    const Source *body; /* empty when the event's is absent, null or not a string */
    bool draft;
} PullRequest;

/* False after one finding. */
bool pr_read_event(PullRequest *pull_request, const Source *event, Findings *findings);
