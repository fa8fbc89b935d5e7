/* Where a claim stands in the file. Folding, indentation and quoting move a scalar's text about,
 * but keep its digits, so the nth digit of the text is the nth of the source. */
#include "review/private.h"

#include "base/number.h"

/* Only ever moves forward. */
typedef struct {
    Span place;
    size_t offset;
} TextPlace;

static char peek(const TextPlace *cursor) {
    return cursor->place.source->text[cursor->offset];
}

/* False at the end of the text. */
static bool advance(TextPlace *cursor) {
    char passed = peek(cursor);
    if (!passed)
        return false;
    cursor->offset++;
    if (passed == '\n' || (passed == '\r' && peek(cursor) != '\n')) {
        cursor->place.line++;
        cursor->place.column = 1;
    } else {
        cursor->place.column += (peek(cursor) & 0xC0) != 0x80;
    }
    return true;
}

static int compare_places(Span a, Span b) {
    int order = a.source == b.source ? 0 : strcmp(a.source->path, b.source->path);
    order = order ? order : COMPARE(a.line, b.line);
    return order ? order : COMPARE(a.column, b.column);
}

static void seek(TextPlace *cursor, Span place) {
    for (; cursor->place.line < place.line; cursor->place.line++) {
        cursor->offset = source_next_line(place.source, cursor->offset);
        cursor->place.column = 1;
    }
    while (cursor->place.line == place.line && cursor->place.column < place.column &&
           advance(cursor))
        continue;
}

static void skip_until(TextPlace *cursor, const char *stops) {
    while (!strchr(stops, peek(cursor)))
        advance(cursor);
}

/* Passes over an anchor, a tag and a block's header. Returns whether the scalar has escapes. */
static bool enter_scalar(TextPlace *cursor) {
    while (peek(cursor) == '&' || peek(cursor) == '!') {
        skip_until(cursor, " \t\r\n");
        while (g_ascii_isspace(peek(cursor)))
            advance(cursor);
    }
    if (peek(cursor) == '|' || peek(cursor) == '>')
        skip_until(cursor, "\r\n");
    return peek(cursor) == '"';
}

static void skip_to_digit(TextPlace *cursor, bool has_escapes) {
    while (peek(cursor) && !g_ascii_isdigit(peek(cursor))) {
        bool escapes = has_escapes && peek(cursor) == '\\';
        advance(cursor);
        char kind = peek(cursor);
        int length = !escapes ? 0 : kind == 'x' ? 3 : kind == 'u' ? 5 : kind == 'U' ? 9 : 1;
        while (length-- > 0)
            advance(cursor);
    }
}

static int compare_claims(const void *left, const void *right) {
    const Claim *a = *(Claim *const *)left, *b = *(Claim *const *)right;
    int order = compare_places(a->prose->span, b->prose->span);
    return order ? order : COMPARE(a->offset, b->offset);
}

/* Places the claims of one scalar, at whose start the cursor stands. Returns the next claim. */
static Claim **place_within(TextPlace cursor, Claim **claim, Claim **end) {
    const Node *prose = (*claim)->prose;
    bool has_escapes = enter_scalar(&cursor);
    skip_to_digit(&cursor, has_escapes);
    for (size_t at = 0; claim < end && (*claim)->prose == prose; claim++) {
        for (; at < (*claim)->offset; at++)
            if (g_ascii_isdigit(prose->text[at]) && advance(&cursor))
                skip_to_digit(&cursor, has_escapes);
        if (peek(&cursor) != prose->text[at])
            continue;
        (*claim)->span = cursor.place;
        (*claim)->span.width =
            (uint32_t)g_utf8_strlen(prose->text + at, (gssize)(*claim)->figure.width);
    }
    return claim;
}

void claims_place(Claims claims) {
    bool may_be_reported = false;
    EACH (claim, claims)
        may_be_reported |= !(*claim)->holds || (*claim)->witnesses.count > 0;
    if (!may_be_reported)
        return;
    qsort(claims.items, claims.count, sizeof *claims.items, compare_claims);
    EACH (claim, claims)
        (*claim)->span = (*claim)->prose->span;
    TextPlace cursor = {0};
    for (Claim **claim = claims.items, **end = claim + claims.count; claim < end;) {
        Span start = (*claim)->prose->span;
        if (!start.source->text) {
            claim++;
            continue;
        }
        if (cursor.place.source != start.source)
            cursor = (TextPlace){{start.source, 1, 1, 1}, source_bom_length(start.source)};
        seek(&cursor, start);
        claim = place_within(cursor, claim, end);
    }
}
