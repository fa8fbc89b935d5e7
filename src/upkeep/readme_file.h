/* What must change in one README, and in its plots, to agree with the records. */
#pragma once

#include "upkeep/since.h"

/* What one record wants in a README. */
typedef struct {
    const char *id, *record, *readme;
    const char *text;
    const char *plot_path; /* or NULL */
    const char *plot;      /* NULL unless that file has to change */
    bool held_back;        /* its record has an error, so nothing of it is written */
} OwnedSection;

typedef struct {
    const char *path;
    LIST_OF(OwnedSection) sections;
    bool contested; /* two records claim one section */
} ReadmeFile;

typedef struct {
    bool check;         /* write nothing: give a diff and findings */
    bool find_orphans;  /* all of the project's records have been read */
    const Since *since; /* only touched records have sections here; or NULL */
} ReadmeMode;

typedef struct {
    const char *path, *text;
} FileUpdate;

typedef struct {
    LIST_OF(FileUpdate) updates; /* none with `check` */
    const char *patch;           /* with `check`; or NULL */
} ReadmePlan;

/* Only reads, so it may run on any thread. */
ReadmePlan readme_file_plan(const ReadmeFile *file, ReadmeMode mode, Findings *findings);

/* Makes other runs of studygate wait, until the arena is freed, before they change the file. */
void readme_file_lock(Arena *arena, const char *path);

/* False after a finding if the file is a record, a policy or evidence. */
bool readme_file_may_write(const char *path, Findings *findings);
