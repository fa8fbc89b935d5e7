/* One README: bringing it up to date, or saying that it is not. */
#pragma once

#include "base/finding.h"

/* What one record wants in a README. */
typedef struct {
    const char *id, *record, *readme;
    const char *text;
    const char *plot_path, *plot; /* or NULL */
    bool held_back;               /* its record has an error, so nothing of it is written */
} OwnedSection;

typedef struct {
    const char *path;
    LIST_OF(OwnedSection) sections;
    bool contested; /* two records claim one section */
} ReadmeFile;

typedef struct {
    bool check;        /* write nothing, and print a diff */
    bool find_orphans; /* all of the project's records have been read */
    /* Shows the user a diff, or which file is about to be written. False if it could not. */
    bool (*print)(const GString *text);
} ReadmeMode;

/* Returns whether anything differed from the records. */
bool readme_file_process(const ReadmeFile *file, ReadmeMode mode, Findings *findings);
