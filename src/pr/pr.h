/* A pull request's title and description: written from judged studies, and checked against them. */
#pragma once

#include "gate/judgement.h"

typedef struct {
    const Source *body; /* empty when an event's is absent, null or not a string */
    const char *title;  /* or NULL */
    const char *head;   /* the commit of an event's branch, or NULL */
    bool draft;
} PullRequest;

/* From a GitHub event. False after one finding. */
bool pr_read_event(PullRequest *pull_request, const Source *event, Findings *findings);

/* A repository's pull-request template: its sections, subsections and checkboxes. */
typedef struct PrTemplate PrTemplate;

/* The policy's `pr` key, or the built-in template. NULL after a finding. */
const PrTemplate *pr_template_load(const Policy *policy, Findings *findings);

typedef struct {
    const Judgement *judgement;
    Findings *findings; /* the record's; the study's texts live in its arena */
    const char *path;   /* for messages */
    /* From the project's root, for what is written; each may be NULL. */
    const char *record, *readme, *plot;
} PrStudy;

typedef LIST_OF(PrStudy) PrStudies;

/* False after a finding of the study's: pr.categories or pr.risk names an option that the template
 * lacks. */
bool pr_check_choices(const PrStudy *study, const PrTemplate *template);

/* Adds an error for each missing section, subsection and box, in that order, and then for each
 * study whose current results a reader would not see. A mistyped box is named in the help. */
void pr_check_description(const PullRequest *pull_request, const PrTemplate *template,
                          PrStudies studies, Findings *findings);

/* Adds an error if the title says "ship", and a study that it names does not ship. If it names
 * none, one of the `changed` must ship. The title may be NULL. */
void pr_check_title(const char *title, PrStudies changed, PrStudies others, Findings *findings);

/* Whether the title holds the study's id or family. */
bool pr_title_names(const char *title, const Study *study);

/* One line, for any number of studies. */
const char *pr_title(Arena *arena, PrStudies studies);

/* What a description is written from. */
typedef struct {
    PrStudies studies;
    const char *review; /* what needs a reviewer, as a list with the gravest first; or NULL */
    const PrTemplate *template;
    bool is_complete; /* no other study belongs in the description */
    bool self_reviewed;
    bool force; /* an update overwrites blocks that were edited by hand */
} PrRequest;

/* Within GitHub's limit, even once its line ends are CRLF. NULL after a finding. */
const char *pr_body(const PrRequest *request, Findings *findings);

/* The description with its blocks brought up to date, and no other byte changed. NULL after a
 * finding that there is no answer. After edited-section, it is only to show what would be lost. */
const Source *pr_update(const PrRequest *request, const Source *old, Findings *findings);

/* Warns of each phrase of the record's prose that would close an issue, such as "does not fix #12",
 * if the description shows it. */
void pr_warn_of_closing(PrStudies studies, const char *description);
