/* Writes the SVG's elements, and guesses how wide a text is. */
#include "report/plot/private.h"

#include "base/number.h"

#include <string.h>

enum { MOST_LINES = 4 }; /* of a wrapped text */

#define TEXT_END "</text>\n"
#define PIXELS(length) (number_fixed(length, 1).text)

/* An image cannot know the theme of the page around it, so it brings its own ground. If the guess
 * at the theme is wrong, it is still a readable card. The colours are GitHub's. */
static const struct {
    const char *selector, *property, *light, *dark;
} colours[] = {
    {".card", "fill", "#ffffff", "#0d1117"},
    {".card,.rule", "stroke", "#d1d9e0", "#3d444d"},
    {".track", "stroke", "#e4e8ec", "#262c36"},
    {"text", "fill", "#1f2328", "#f0f6fc"},
    {".quiet", "fill", "#59636e", "#9198a1"},
    {".room", "fill", "#dafbe1", "#12261e"},
    {".bound", "stroke", "#1f2328", "#f0f6fc"},
    {".floor,.interval,.range", "stroke", "#59636e", "#9198a1"},
    {".pass,.ship", "fill", "#1a7f37", "#3fb950"},
    {".fail,.no-ship", "fill", "#cf222e", "#f85149"},
    {".unknown,.inconclusive", "fill", "#9a6700", "#d29922"},
};

static const char shapes[] =
    "text{font-family:-apple-system,BlinkMacSystemFont,'Segoe UI','Noto Sans',Helvetica,Arial,"
    "sans-serif;font-size:12px}\n"
    ".title{font-size:15px}.small{font-size:11px}.title,.bold{font-weight:600}\n"
    ".ungated{font-style:italic}.faint{opacity:.55}\n"
    ".end{text-anchor:end}.middle{text-anchor:middle}\n"
    ".bound{stroke-width:1.5}.floor{stroke-dasharray:2 2}.interval{stroke-width:2}"
    ".range{stroke-width:6}\n";

static void append_text(GString *out, const char *text) {
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_printable(safe, text);
    /* The two characters that are UTF-8 and yet not XML. */
    g_string_replace(safe, "\xEF\xBF\xBE", "\uFFFD", 0);
    g_string_replace(safe, "\xEF\xBF\xBF", "\uFFFD", 0);
    g_autofree char *escaped = g_markup_escape_text(safe->str, -1);
    g_string_append(out, escaped);
}

static void append_colours(GString *out, bool dark) {
    for (size_t i = 0; i < G_N_ELEMENTS(colours); i++)
        g_string_append_printf(out, "%s{%s:%s}", colours[i].selector, colours[i].property,
                               dark ? colours[i].dark : colours[i].light);
}

void svg_open(GString *out, double width, double height, const char *title) {
    int across = (int)width, down = (int)height;
    g_string_append_printf(out,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                           "viewBox=\"0 0 %d %d\" role=\"img\">\n<title>",
                           across, down, across, down);
    append_text(out, title);
    g_string_append_printf(out, "</title>\n<style>\n%s", shapes);
    append_colours(out, false);
    g_string_append(out, "\n@media (prefers-color-scheme:dark){");
    append_colours(out, true);
    g_string_append_printf(out,
                           "}\n</style>\n<rect class=\"card\" x=\"0.5\" y=\"0.5\" width=\"%d\" "
                           "height=\"%d\" rx=\"6\"/>\n",
                           across - 1, down - 1);
}

void svg_line(GString *out, const char *style, double x1, double y1, double x2, double y2) {
    g_string_append_printf(out, "<path class=\"%s\" d=\"M%s %sL%s %s\"/>\n", style, PIXELS(x1),
                           PIXELS(y1), PIXELS(x2), PIXELS(y2));
}

void svg_box(GString *out, const char *style, double x, double y, double width, double height) {
    g_string_append_printf(out,
                           "<rect class=\"%s\" x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\"/>\n",
                           style, PIXELS(x), PIXELS(y), PIXELS(width), PIXELS(height));
}

void svg_mark(GString *out, Result result, bool counts, double x, double y) {
    static const char *const outlines[] = {
        [RESULT_PASS] = "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z",
        [RESULT_UNKNOWN] = "m0-6l6 6-6 6-6-6zm0 2.5l-3.5 3.5 3.5 3.5 3.5-3.5z",
        [RESULT_FAIL] = ("m0-1.7l3.2-3.2 1.7 1.7-3.2 3.2 3.2 3.2-1.7 1.7-3.2-3.2-3.2 3.2-1.7-1.7 "
                         "3.2-3.2-3.2-3.2 1.7-1.7z")};
    g_string_append_printf(out, "<path class=\"%s%s\" d=\"M%s %s%s\"/>\n", result_name(result),
                           counts ? "" : " faint", PIXELS(x), PIXELS(y), outlines[result]);
}

void svg_text(GString *out, const char *style, double x, double y, const char *text) {
    g_string_append_printf(out, "<text class=\"%s\" x=\"%s\" y=\"%s\">", style, PIXELS(x),
                           PIXELS(y + 4));
    append_text(out, text);
    g_string_append(out, TEXT_END);
}

void svg_span(GString *out, const char *style, const char *text) {
    g_string_truncate(out, out->len - strlen(TEXT_END));
    g_string_append_printf(out, " <tspan class=\"%s\" dx=\"5\">", style);
    append_text(out, text);
    g_string_append(out, "</tspan>" TEXT_END);
}

/* To measure by: bold letters are wider than their size says. */
static double font_size(const char *style) {
    return strstr(style, "title")   ? 17
           : strstr(style, "bold")  ? 13
           : strstr(style, "small") ? 11
                                    : 12;
}

/* In ems. */
static double character_width(const char *at) {
    gunichar character = g_utf8_get_char(at);
    if (character >= 0x80)
        return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 1.15 : 0.75;
    if (strchr(" .,:;'|!()/-fijlrtI", *at))
        return 0.36;
    if (strchr("mwMW%@", *at))
        return 0.98;
    return g_ascii_islower(*at) || g_ascii_isdigit(*at) ? 0.61 : 0.72;
}

double svg_text_width(const char *style, const char *text) {
    double ems = 0;
    for (; *text; text = g_utf8_next_char(text))
        ems += character_width(text);
    return ems * font_size(style);
}

/* After the last word that fits, or within a word that does not. */
static char *end_of_line(char *line, double ems) {
    char *end = line, *space = NULL;
    for (; *end && ((ems -= character_width(end)) > -0.01 || end == line);
         end = g_utf8_next_char(end))
        space = *end == ' ' ? end : space;
    return *end && *end != ' ' && space ? space : end;
}

double svg_wrapped(GString *out, const char *style, double x, double y, double width,
                   const char *text) {
    g_autoptr(GString) whole = g_string_new(NULL);
    text_append_printable(whole, text);
    char *rest = whole->str;
    for (int count = 1;; count++, y += SVG_LINE) {
        char *end = end_of_line(rest, width / font_size(style));
        g_autofree char *line = g_strdup_printf("%.*s%s", (int)(end - rest), rest,
                                                *end && count == MOST_LINES ? "\u2026" : "");
        svg_text(out, style, x, y, line);
        rest = end + strspn(end, " ");
        if (!*rest || count == MOST_LINES)
            return y;
    }
}
