#include "scan/report.h"

#include "document/json/json.h"
#include "scan/keep.h"

static const Node *describe(Arena *arena, const Tensor *tensor) {
    Node *map = node_new(arena, NODE_MAP);
    node_put_text(arena, map, "name", tensor->name);
    node_put_text(arena, map, "dtype", tensor->type->name);
    Node *shape = node_put_new(arena, map, "shape", NODE_LIST);
    for (uint32_t axis = 0; axis < tensor->rank; axis++)
        node_append(arena, shape, node_new_number(arena, (double)tensor->shape[axis]));
    if (!tensor_is_scanned(tensor))
        return map;
    node_put_number(arena, map, "amax", tensor->amax);
    node_put_number(arena, map, "max_error", tensor->max_error);
    node_put_number(arena, map, "relative_error", tensor->relative_error);
    node_put_number(arena, map, "out_of_range", (double)tensor->out_of_range);
    node_put_number(arena, map, "non_finite", (double)tensor->non_finite);
    node_put_text(arena, map, "keep", keep_name(tensor->keep));
    return map;
}

static void append_list(const ScanReport *report, GString *out, const char *key, bool scanned) {
    const char *separator = "";
    g_string_append_printf(out, ",\n\"%s\":[", key);
    EACH (tensor, report->tensors) {
        if (tensor_is_scanned(*tensor) != scanned)
            continue;
        g_autoptr(Arena) arena = arena_new();
        g_string_append_c(g_string_append(out, separator), '\n');
        json_write(out, describe(arena, *tensor));
        scan_report_flush(report, out);
        separator = ",";
    }
    g_string_append_c(out, ']');
}

void scan_report_json(const ScanReport *report) {
    g_autoptr(Arena) arena = arena_new();
    GString *out = arena_string(arena);
    g_string_printf(out, "{\"format\":1,\"to\":\"%s\",\"scaling\":", report->format->name);
    json_write(out, node_new_text(arena, scaling_name(report->format->scaling)));
    append_list(report, out, "tensors", true);
    append_list(report, out, "skipped", false);
    scan_report_flush(report, g_string_append(out, "}\n"));
}
