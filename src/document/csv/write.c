/* Writing a cell of CSV. */
#include "document/csv/write.h"

#include "base/number.h"
#include "base/text.h"

#include <csv.h>
#include <math.h>
#include <string.h>

static void append_text(GString *out, const char *text) {
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_safe(safe, text);
    /* Quotes do not stop a formula. A leading apostrophe does. */
    char first = safe->str[strspn(safe->str, " ")];
    if (first && strchr("=+-@", first))
        g_string_prepend_c(safe, '\'');
    size_t start = out->len, length = csv_write(NULL, 0, safe->str, safe->len);
    g_string_set_size(out, start + length);
    csv_write(out->str + start, length, safe->str, safe->len);
}

void csv_write_line(GString *out, const Node *fields) {
    const char *separator = "";
    NODE_EACH_ITEM (field, fields) {
        g_string_append(out, separator);
        separator = ",";
        if (node_is(field, NODE_STRING))
            append_text(out, field->text);
        else if (isfinite(node_number(field)))
            g_string_append(out, number_exact(node_number(field)).text);
    }
    g_string_append_c(out, '\n');
}
