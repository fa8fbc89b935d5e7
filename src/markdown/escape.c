/* What goes on one line: text, code and inline prose. */
#include "markdown/private.h"

/* Trimmed, with a space for each line break and the white space around it. */
static char *one_line(const char *text) {
    char *line = g_malloc(strlen(text) + 1), *end = line;
    for (text += strspn(text, " \t\r\n"); *text;) {
        size_t word = strcspn(text, " \t\r\n"), gap = strspn(text + word, " \t\r\n");
        size_t spaces = strspn(text + word, " \t") == gap ? gap : 1;
        end = mempcpy(end, text, word);
        text += word + gap;
        for (; *text && spaces > 0; spaces--)
            *end++ = ' ';
    }
    *end = '\0';
    return line;
}

static bool ends_word(char character) {
    return character == ' ' || character == '\0';
}

/* The character that would open a block if the text started a line, or NULL. */
static const char *block_opener(const char *text) {
    if (g_ascii_isalpha(*text))
        return NULL;
    size_t digits = strspn(text, "0123456789"), hashes = strspn(text, "#");
    if (digits > 0)
        return (text[digits] == '.' || text[digits] == ')') && ends_word(text[digits + 1])
                   ? text + digits
                   : NULL;
    const char *bracket = *text == '[' ? strchr(text, ']') : NULL;
    bool opens = *text == '>' || (hashes > 0 && ends_word(text[hashes])) ||
                 (*text && strchr("-+*", *text) && ends_word(text[1])) ||
                 !text[strspn(text, "-=:|*_ ")] || g_str_has_prefix(text, "~~~") ||
                 g_str_has_prefix(text, "<<<<<<<") || g_str_has_prefix(text, "|||||||") ||
                 (bracket && (bracket[1] == ':' || (bracket == text + 2 && bracket[1] == ' ')));
    return opens && *text ? text : NULL;
}

typedef struct {
    const char *text;
    const char *opener;         /* of a block */
    const char *closing_hashes; /* of a heading */
    bool has_formula, has_address;
} Label;

static const char *closing_hashes(const char *text) {
    const char *end = strchr(text, '\0'), *at = end;
    while (at > text && at[-1] == '#')
        at--;
    return at < end && (at == text || at[-1] == ' ') ? at : NULL;
}

static bool starts_entity(const char *at) {
    const char *end = at + 1 + (at[1] == '#');
    while (g_ascii_isalnum(*end))
        end++;
    return *end == ';' || (!*end && end > at + 2); /* a semicolon may follow the text */
}

static bool is_markup(const Label *label, const char *at) {
    const char *before = at > label->text ? at - 1 : "";
    switch (*at) {
    case '`':
    case '[':
    case ']':
    case '|':
        return true;
    case '\\':
        return !g_ascii_isalnum(at[1]);
    case '_':
        return !g_ascii_isalnum(*before) || !g_ascii_isalnum(at[1]);
    case '*':
    case '~':
        return *before != ' ' || at[1] != ' ';
    case '<':
        return at[1] != ' ' && (label->has_address || !(g_ascii_isdigit(at[1]) || at[1] == '='));
    case '&':
        return starts_entity(at);
    case '$':
        return label->has_formula;
    default:
        return at == label->opener || at == label->closing_hashes;
    }
}

static void append_word(GString *out, const Label *label, Slice word) {
    bool has_markup = false;
    for (const char *at = word.start; at < word.end && !has_markup; at++)
        has_markup = is_markup(label, at);
    for (const char *at = word.start; at < word.end; at++) {
        bool escaped =
            has_markup && (is_markup(label, at) || inline_starts_bare_link(word.start, at));
        if (escaped && *at == '<' && at[1] == '!') {
            g_string_append(out, "&lt;"); /* a script would take "\<!--" for a comment */
            continue;
        }
        if (escaped)
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

/* Most texts are a table's figures. Passing them by saves a tenth of `readme --check`. */
static bool needs_no_escape(const char *text) {
    size_t length = strcspn(text, "`[]|\\_*~<&$#\t\r\n");
    return length > 0 && !text[length] && *text != ' ' && text[length - 1] != ' ' &&
           !block_opener(text);
}

bool markdown_is_plain(const char *text) {
    bool is_simple = true; /* as most figures and labels are */
    const char *at = text;
    for (; *at; at++) {
        if (!g_ascii_isprint(*at) || *at == ':')
            return false;
        is_simple &= g_ascii_isalnum(*at) || (*at == '.' && at > text && g_ascii_isdigit(at[1]));
    }
    return (is_simple && at > text) || needs_no_escape(text);
}

void markdown_append_text(GString *out, const char *text) {
    if (needs_no_escape(text)) {
        text_append_safe(out, text);
        return;
    }
    g_autofree char *line = one_line(text);
    Label label = {line, block_opener(line), closing_hashes(line),
                   .has_formula = strchr(line, '$') != strrchr(line, '$'),
                   .has_address = strchr(line, '@') != NULL};
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (Slice word = {line, line}; *word.start; word.start = word.end) {
        word.end += strspn(word.end, " ");
        word.end += strcspn(word.end, " ");
        append_word(escaped, &label, word);
    }
    text_append_safe(out, escaped->str);
}

void markdown_append_code_span(GString *out, const char *text) {
    g_autofree char *line = one_line(text);
    Slice code = slice_of(line);
    if (!*line)
        return;
    CodeSpans spans;
    code_spans_start(&spans, code);
    size_t run = 1;
    while (run < LONGEST_BACKTICK_RUN && spans.last_run[run])
        run++;
    g_autofree char *backticks = g_strnfill(run, '`');
    const char *padding = *line == '`' || code.end[-1] == '`' ? " " : "";
    g_autofree char *span = g_strconcat(backticks, padding, line, padding, backticks, NULL);
    text_append_printable(out, span);
}

void markdown_append_line_prose(GString *out, const char *prose) {
    g_autofree char *line = one_line(prose);
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_printable(safe, line);
    const char *opener = block_opener(safe->str);
    if (opener || g_str_has_prefix(safe->str, "::") || g_str_has_prefix(safe->str, "<!--"))
        g_string_insert_c(safe, opener ? opener - safe->str : 0, '\\');
    Slice text = {safe->str, safe->str + safe->len};
    size_t start = out->len;
    HtmlFilter html = {.allowed = HTML_PHRASES};
    inline_append(out, text, &html);
    if (!html_is_balanced(&html))
        inline_append(g_string_truncate(out, start), text, &(HtmlFilter){.allowed = HTML_NONE});
}
