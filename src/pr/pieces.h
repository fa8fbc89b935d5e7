/* The texts that one study gives a description. Each is rendered alone, so that it can be
 * shortened.
 */
#pragma once

#include "pr/template.h"
#include "report/section/section.h"

typedef struct {
    const Judgement *judgement;
    Findings *findings; /* the record's; texts live in its arena */
    /* From the project's root; each may be NULL. */
    const char *record, *readme, *plot;
} PrStudy;

typedef LIST_OF(PrStudy) PrStudies;

/* The fills come first. */
enum { PIECE_HEADING = FILL_KINDS, PIECE_SUMMARY, PIECE_VERDICT, PIECE_METHOD, PIECES };

typedef struct {
    const PrStudy *study;
    const char *text[PIECES];     /* not cut yet */
    const char *notice;           /* NULL until something is left out */
    size_t most_rows, most_bytes; /* of a table and of a text; 0 for no limit */
} Pieces;

typedef LIST_OF(Pieces) PiecesList;

Pieces pieces_render(const PrStudy *study);

/* One step shorter, or false when they cannot be. The steps do not depend on what else a
 * description holds, so `pr validate` can retrace them. */
bool pieces_shorten(Pieces *pieces);

/* The same for the longest study of several, so that a short one stays whole. */
bool pieces_shorten_longest(PiecesList studies);

/* A piece, cut as far as the steps have come. */
const char *pieces_text(const Pieces *pieces, int piece);

/* The parts of a description that stand between markers. */
typedef enum { REGION_VERDICT, REGION_RESULTS, REGION_KINDS } RegionKind;

const char *region_id(const PrStudy *study, RegionKind kind);

/* Lines that end in LF. */
const char *region_text(const Pieces *pieces, RegionKind kind);

/* Whether GitHub takes the description. A shortened one must leave room for the author. */
bool pr_fits(const char *description, PiecesList studies);

/* The text of templates/pr-NAME.md, without line breaks at its end. */
const char *pr_render(const char *name, const Node *view, Findings *findings);
