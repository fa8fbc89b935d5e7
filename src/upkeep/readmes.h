/* Keeps READMEs, their plots and the index true to the records. Sections are gathered first, since
 * records may share a file, and then each file is planned. */
#pragma once

#include "report/index/index.h"
#include "upkeep/upkeep.h"

/* The id of the index's section, which no record can have. */
#define INDEX_SECTION "(index)"

/* What one record, or the index, wants in a Markdown file. */
typedef struct {
    const char *id, *record, *readme;
    const char *origin; /* the record's path from the project's root */
    const char *text;
    const char *plot_path; /* or NULL */
    const char *plot;      /* NULL unless that file has to change */
    bool plot_is_foreign;  /* studygate did not draw what has that name */
    bool held_back;        /* its record has an error, so nothing of it is written */
} OwnedSection;

typedef struct {
    const char *path;
    LIST_OF(OwnedSection) sections;
    bool contested; /* two records claim one section */
} ReadmeFile;

typedef struct {
    const char *file;       /* in place of the records' own, or NULL */
    const Source *template; /* in place of the policy's, or NULL */
    bool check;             /* write nothing: give a diff and findings */
    bool force;             /* overwrite sections that were edited by hand */
    bool reads_all;         /* every study of the project is added, so the index can be kept */
} ReadmeOptions;

typedef struct {
    Arena *arena;
    ReadmeOptions options;
    LIST_OF(ReadmeFile *) files;

    /* The rest is private. */
    GHashTable *by_path, *claims; /* path to file; "id path" to the record that has it */
    Index *index;
    bool finds_orphans;
    const Since *since;
} Readmes;

Readmes *readmes_new(Arena *arena, ReadmeOptions options);

/* The template that a valid record's policy names. NULL if it names none, or after a finding. */
const Source *readmes_policy_template(Record *record);

/* The record's path from its project's root, or NULL if it is no file. */
const char *readmes_origin(const Record *record);

/* Renders the record's section, in its arena and on any thread. NULL after a finding. */
OwnedSection *readmes_render(const Readmes *readmes, Record *record, const Judgement *judgement);

/* Copies the section to its file's list, unless another record has its id there. The last two may
 * be NULL. */
void readmes_add(Readmes *readmes, Record *record, const Judgement *judgement,
                 const OwnedSection *section);

/* Call it once all of the project's records were read, or with `since`, all that were touched. It
 * adds the index, and the files that no record names but that may hold an orphan. */
void readmes_finish(Readmes *readmes, Workspace *workspace, Since *since, Findings *findings);

typedef struct {
    FileTexts updates; /* none with `check` */
    const char *patch; /* of what is out of date and is not written; or NULL */
} ReadmePlan;

/* Only reads, so it may run on any thread. */
ReadmePlan readme_file_plan(const Readmes *readmes, const ReadmeFile *file, Findings *findings);
