/* A record on the disk, loaded with its project's policy and its evidence. */
#pragma once

#include "project/evidence_store.h"

typedef struct {
    Arena *arena;         /* the record's own */
    const char *path;     /* as given; "<stdin>" for "-" */
    const Folder *folder; /* NULL when it does not exist; the current one for standard input */
    const Study *study;   /* NULL when the record or its policy is invalid */
    const char *readme;   /* the record's own `readme`, confined; else NULL */
    const Source *draft;  /* the text of one that is on no disk; else NULL */
    Findings findings;
} Record;

/* Never NULL. `path` may be "-". */
Record *record_load(Arena *arena, Workspace *workspace, const char *path);

/* The same, with the policy of `judge` in place of its own project's. */
Record *record_load_under(Arena *arena, Workspace *workspace, const char *path,
                          const Project *judge);

typedef struct {
    const char *path, *text;
    EvidenceStore *store; /* from evidence_store_anywhere, with what has been read of its files */
} RecordDraft;

/* A record that is on no disk, as if it were at its path. */
Record *record_load_draft(Arena *arena, Workspace *workspace, const RecordDraft *draft);

/* Nobody has seen a draft's lines, so its findings lose their places in it. Advice on keys that
 * nobody has had the chance to write goes. Any other record stays as it is. */
void record_hide_draft(Record *record);

/* Drops a draft's warnings and notes that the lines of its verdict tell too. */
void record_quieten_draft(Record *record);
