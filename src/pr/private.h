/* What the files of pr/ share. */
#pragma once

#include "markdown/markdown.h"
#include "pr/pr.h"

/* The texts that one study gives a description; each is templates/pr-NAME.md. */
typedef enum {
    PIECE_VERDICT,
    PIECE_BACKGROUND, /* from here to the rationale, they fill the parts of the template */
    PIECE_CRITERIA,
    PIECE_RECIPE,
    PIECE_RESULTS,
    PIECE_ENVIRONMENT,
    PIECE_GAPS,
    PIECE_NOTES,
    PIECE_RATIONALE,
    PIECE_SUMMARY, /* it opens the verdict's block */
    PIECE_HEADING, /* among several studies, says whose texts follow */
    PIECE_ROW,     /* in the overview */
    PIECES,
} Piece;

/* template.c */

typedef enum {
    SELECT_NOTHING,
    SELECT_AT_LEAST_ONE,
    SELECT_EXACTLY_ONE,
    SELECT_CONFIRMATION, /* all of them */
} Select;

/* A section or a subsection. */
typedef struct Part Part;
struct Part {
    const char *title;   /* this and the options are inline Markdown, as in the template */
    const char *key;     /* the title's pr_title_key */
    const Part *section; /* NULL for a section */
    bool needs_content, unless_draft;
    bool is_extra; /* not required: it holds a fill that the template has no place for */
    Select select;
    Words options;
    /* What `pr body` ticks when the record names no option, by the study's outcome. */
    const char *usual, *usual_shipped;
    LIST_OF(Piece) fills;
};

struct PrTemplate {
    LIST_OF(Part *) parts;       /* each section, followed by its subsections */
    const Part *part_of[PIECES]; /* of each fill */
};

/* What two titles are compared by: the words of this inline Markdown, in any letter case. */
const char *pr_title_key(Arena *arena, const char *markdown);

/* The option that `name` is in any letter case, or NULL. */
const char *part_option(const Part *part, const char *name);

/* description.c */

void description_check_parts(const Outline *body, const PrTemplate *template, bool draft,
                             Findings *findings);

/* The index of the line below the part's heading, or past the last line if it has none. */
size_t description_find_part(const Outline *body, const PrTemplate *template, const Part *part);

/* Whether this Markdown would keep a section from being empty. */
bool description_is_content(const char *markdown);

/* pieces.c */

enum { MOST_CHARACTERS = 65536 };

/* A description that is too long loses rows of its tables, and then the ends of its texts. */
typedef enum { KEEP_ALL, CUT_TABLES, CUT_PROSE, CUTS } PieceCut;

typedef struct {
    const PrStudy *study;
    const char *text[PIECES]; /* whole, and without a line break at the end */
} Pieces;

typedef LIST_OF(Pieces) PiecesList;

const char *piece_name(Piece piece);

/* Whether it stands between markers, and so is kept current. The others are the author's. */
bool piece_is_block(Piece piece);

Pieces pieces_render(const PrStudy *study);

/* A cut depends on nothing else in the description, so a check can retrace it. */
const char *pieces_text(const Pieces *pieces, Piece piece, PieceCut cut);

const char *block_id(const PrStudy *study, Piece piece);
Splice pieces_block(const Pieces *pieces, Piece piece, PieceCut cut);

/* The first digits of the text's SHA-256. */
const char *pr_checksum(Arena *arena, const char *text);

/* As GitHub counts it, once its line ends are CRLF. */
size_t pr_length(const char *description);

/* overview.c */

/* The id of the one block that stands for the blocks of many studies. */
#define OVERVIEW_ID "studies"

/* The study's line in that block. */
const char *overview_row(const Pieces *pieces);

/* The id of a study that has a row in the region and is not among these; or NULL. */
const char *overview_find_other(Arena *arena, const Outline *body, const Region *region,
                                PiecesList studies);

Splice overview_block(Arena *arena, PiecesList studies, const char *review);

/* references.c */

/* The references that the author means: those in the record's prose and in none of its labels. */
GHashTable *references_meant(Arena *arena, const Study *study);

/* The Markdown with every other reference made code, which GitHub leaves alone. `meant` may be
 * NULL. */
const char *references_quote(Arena *arena, const char *markdown, GHashTable *meant);

bool references_any(const char *text);
