#include "report/check/findings.h"

#include "base/text.h"

#include <string.h>

/* `special` lists the characters that the runner decodes at this place. */
static void append_encoded(GString *out, const char *text, const char *special) {
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_safe(safe, text);
    for (const char *at = safe->str; *at; at++)
        if (strchr(special, *at))
            g_string_append_printf(out, "%%%02X", *at);
        else
            g_string_append_c(out, *at);
}

void report_annotation(GString *out, Level level, Span span, const char *title,
                       const char *message) {
    g_string_append_printf(out, "::%s ", level == LEVEL_NOTE ? "notice" : level_name(level));
    if (span.source) {
        const char *path = span.source->path;
        g_string_append(out, "file=");
        append_encoded(out, g_str_has_prefix(path, "./") ? path + 2 : path, "%:,");
        g_string_append_printf(out, ",line=%u,col=%u,", MAX(span.line, 1), MAX(span.column, 1));
    }
    g_string_append(out, "title=");
    append_encoded(out, title, "%:,");
    g_string_append(out, "::");
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (size_t i = 0; lines[i]; i++) {
        g_string_append(out, i > 0 ? "%0A" : "");
        append_encoded(out, lines[i], "%");
    }
    g_string_append_c(out, '\n');
}

void report_findings_github(GString *out, const Findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        g_autofree char *message =
            g_strconcat(finding->message, finding->help ? "\nhelp: " : NULL, finding->help, NULL);
        report_annotation(out, finding->level, finding->span, finding->code, message);
    }
}
