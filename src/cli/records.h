/* What every command that reads records shares: its flags, and one ordered pass over them. */
#pragma once

#include "cli/command.h"
#include "gate/judgement.h"
#include "upkeep/upkeep.h"

typedef struct {
    char *policy, *root;
    int jobs;
    GOptionEntry flags[4];    /* for command_parse */
    char *revision;           /* of --since */
    const char *readme;       /* of --file */
    const RecordDraft *draft; /* a record on no disk, to visit in place of any others */
    Sources *sources; /* if set, it learns of each record, and a change of source touches a study */
    /* What the command is about, when it has a revision: any of these together. */
    enum {
        ABOUT_SECTIONS = 1, /* the Since learns who owns each README section */
        ABOUT_CHANGES = 2,  /* the revision itself is the base */
        ABOUT_ALL = 4,      /* every study counts as touched */
    } about;
    /* Set by records_visit, and good until the options are cleared. */
    Arena *arena;
    Workspace *workspace;
    Since *since; /* NULL without a revision */
} RecordOptions;

/* For the flags of a command that can keep to the studies that were touched. */
#define SINCE_FLAG(options)                                                                        \
    {                                                                                              \
        "since", 0, 0, G_OPTION_ARG_FILENAME, &(options).revision,                                 \
            "Take only the studies that were touched since branching off REV", "REV"               \
    }

/* Declare with `g_auto(RecordOptions) options;` and call this at once. */
void record_options_init(RecordOptions *options);
void record_options_clear(RecordOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RecordOptions, record_options_clear)

/* One record, which is freed with all its arena holds once it is delivered. */
typedef struct {
    Record *record;             /* its findings are sorted, and have the policy's severities */
    const Judgement *judgement; /* NULL when the record is invalid */
    Touch touch;                /* under --since */
    Words own_files;            /* for the options' `sources` */
    bool untouched;             /* under --since; it is then neither judged nor delivered */
    bool keep;                  /* set by `deliver`: it lives until the options are cleared */
    void *prepared;             /* from `prepare` to `deliver` */
} Visit;

typedef struct {
    /* Whether findings include warnings and notes. Without it they are the errors alone: an
     * invalid record, decision-mismatch, policy-override, and what the policy raises. */
    bool advice;
    /* The slow part, on any thread and beside others: it may touch only the visit. May be NULL. */
    void (*prepare)(Visit *visit, const void *context);
    /* One at a time, in order, though not always on the same thread. It prints the findings. */
    ExitCode (*deliver)(Visit *visit, void *context);
    /* For findings of no record: a bad policy, or none found. NULL prints them as text. */
    ExitCode (*deliver_findings)(Findings *findings, void *context);
    /* In place of `deliver` for a record that is untouched. May be NULL. */
    void (*pass_over)(Visit *visit, void *context);
} Visitor;

/* Visits the records that the operands name, or with none the policy's. Returns the highest exit
 * code. */
ExitCode records_visit(RecordOptions *options, Operands operands, const Visitor *visitor,
                       void *context);

/* The same for a command that takes exactly one record: anything else is a usage error. */
ExitCode records_visit_one(const Command *command, RecordOptions *options, Operands operands,
                           const Visitor *visitor, void *context);
