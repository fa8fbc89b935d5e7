/* A record's evidence files on the disk: confined, held to the limits, and each read once
 * unless it is JSON Lines, which come in parts. */
#pragma once

#include "document/csv/markdown.h"
#include "evidence/evidence.h"
#include "project/project.h"
#include "study/study.h"

typedef struct EvidenceStore EvidenceStore;

typedef struct {
    EvidenceStore *store;
    const char *path; /* from path_confine */
    const char *name; /* from the record's folder */
    size_t size;      /* 0 if it is missing */
    const Source *source;
    Evidence *whole, *in_parts;
    HeldTables sheets; /* its tables, once someone has read them whole */
    const char *sha256;
    bool is_held;   /* it counts as one that is read whole */
    bool is_listed; /* in the study */
} StoredFile;

typedef LIST_OF(StoredFile *) StoredFiles;

/* It lives in the findings' arena. */
EvidenceStore *evidence_store_new(const Folder *folder, Findings *findings);

/* The files that a reference's name or pattern stands for, unread, though a name may not exist.
 * NULL after a finding. */
const StoredFiles *evidence_store_find(EvidenceStore *store, const Node *reference,
                                       Findings *findings);

/* The file's whole text. NULL after a finding at `span`. */
const Source *evidence_store_read(StoredFile *file, Span span, Findings *findings);

/* The file, for the selector in `reference`. NULL after a finding. */
Evidence *evidence_store_open(StoredFile *file, const Node *reference, Findings *findings);

/* Adds the file to the study's evidence. */
void evidence_store_list(StoredFile *file, Study *study);
