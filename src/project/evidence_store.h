/* A record's evidence files on the disk: confined, held to the limits, and each read once. */
#pragma once

#include "evidence/evidence.h"
#include "project/workspace.h"
#include "study/study.h"

typedef struct {
    const char *path; /* from path_confine */
    const char *name; /* from the record's folder */
    size_t size;      /* 0 if it is missing */
    const Source *source;
    Evidence *evidence;
    bool listed; /* in the study */
} StoredFile;

typedef LIST_OF(StoredFile *) StoredFiles;

typedef struct EvidenceStore EvidenceStore;

/* It lives in the findings' arena. */
EvidenceStore *evidence_store_new(const Folder *folder, Findings *findings);

/* The files that a name or a pattern stands for, unread, though a name may not exist. NULL after a
 * finding. */
const StoredFiles *evidence_store_find(EvidenceStore *store, const Node *name, Findings *findings);

/* False after a finding at `span`. */
bool evidence_store_read(EvidenceStore *store, StoredFile *file, Span span, Findings *findings);

/* Adds the file, with its digest, to the study's evidence. */
void evidence_store_list(StoredFile *file, Study *study, Arena *arena);
