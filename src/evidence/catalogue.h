/* What a tool's file holds, for whoever has no selector yet. No I/O. */
#pragma once

#include "evidence/evidence.h"

/* One figure of an entry. {tool, name, where, field} is the selector that reads it. */
typedef struct {
    const char *field;
    const char *unit; /* to give its metric: "ms", "tok/s", "fraction"; NULL if it has none */
    Better better;    /* BETTER_NONE if neither the tool nor the file says */
    bool is_speed;    /* a time, a rate or a size */
    bool is_headline; /* what the entry is judged by; at most one of an entry's */
} ListedFigure;

/* One test, task, command or run. */
typedef struct {
    const char *name;  /* for `name`; NULL if the tool has no names */
    const Node *where; /* tells it from the file's other entries of that name; else NULL */
    const char *group; /* the name of the entry that stands for this one too, or NULL */
    bool is_group;
    const char *model, *device, *software; /* each NULL unless the file states it */
    WorkFacts work, setup;                 /* as in FileValues */
    LIST_OF(ListedFigure) figures;         /* without spreads, counts and what was not run */
} ListedEntry;

typedef struct {
    const char *tool;    /* for `tool`; NULL if the file is no known tool's */
    bool has_examples;   /* its figures are read as results per example */
    bool names_variants; /* its entries are what is compared, as hyperfine's commands are */
    LIST_OF(ListedEntry)
    entries; /* in the file's order. Those of several models differ in `model` */
} Catalogue;

/* The name of the tool that wrote the text, or NULL. Of JSON Lines, the first lines are enough. */
const char *catalogue_tool_of(const Source *source);

/* It lives in the evidence's arena. False after a finding, which stands in the file: it is a
 * tool's, and cannot be read. A run that failed is listed, and its selector gives the error. */
bool catalogue_read(Catalogue *catalogue, Evidence *evidence, Findings *findings);
