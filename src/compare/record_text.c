/* Writes the plan as a record that is short, commented and fit to edit. */
#include "compare/plan.h"

#include "document/json/json.h"
#include "document/yaml/yaml.h"
#include "study/name.h"

enum { LINE_WIDTH = 100 };

/* A scalar for flow style, in quotes if it needs them. */
static const char *yaml_text(Arena *arena, const char *text) {
    const char *at = text;
    while (g_ascii_isalnum(*at) || (*at && strchr("_./", *at)) ||
           (at > text && *at && strchr("+-*()% ", *at)))
        at++;
    if (at > text && !*at && at[-1] != ' ' && yaml_plain_kind(text) != NODE_NULL)
        return text;
    GString *quoted = arena_string(arena);
    json_write(quoted,
               node_new_text(arena, arena_adopt(arena, g_utf8_make_valid(text, -1), g_free)));
    return quoted->str;
}

const Node *node_of_words(Words texts) {
    Node *list = node_new(texts.arena, NODE_LIST);
    EACH (text, texts)
        node_append(texts.arena, list, node_new_text(texts.arena, *text));
    return list->count == 1 ? list->items[0] : list;
}

const char *yaml_flow(Arena *arena, const Node *node) {
    if (node->kind == NODE_NULL)
        return node->count ? node->text : "null";
    if (node->kind < NODE_LIST)
        return yaml_text(arena, node->text ? node->text : where_text(arena, node));
    Words parts = {.arena = arena};
    NODE_EACH_ITEM (item, node)
        words_add(&parts, yaml_flow(arena, item));
    NODE_EACH_PAIR (pair, node) {
        const char *value = pair->value ? yaml_flow(arena, pair->value) : "{}";
        if (strcmp(value, "{}") != 0 && strcmp(value, "[]") != 0)
            words_add(&parts, arena_concat(arena, yaml_flow(arena, pair->key), ": ", value, NULL));
    }
    return arena_printf(arena, node->kind == NODE_MAP ? "{%s}" : "[%s]",
                        words_join(&parts, ", ", ", "));
}

/* `keys` has the others. */
static const char *declaration(Arena *arena, const Declared *declared, Node *keys) {
    if (strcmp(declared->id, declared->label) != 0)
        node_put_text(arena, keys, "label", declared->label);
    return arena_concat(arena, yaml_text(arena, declared->id), ": ", yaml_flow(arena, keys), NULL);
}

static void write_heading(GString *out, const Plan *plan) {
    Arena *arena = plan->arena;
    g_autofree char *family =
        g_path_get_basename(plan->request->save ? plan->request->save : "compare");
    if (strrchr(family, '.'))
        *strrchr(family, '.') = '\0';
    Words candidates = {.arena = arena};
    EACH (variant, plan->variants.all)
        if (*variant != plan->baseline)
            words_add(&candidates, (*variant)->label);
    const char *title =
        arena_printf(arena, "%s against %s",
                     candidates.count > 3 ? arena_printf(arena, "%zu variants", candidates.count)
                                          : words_join(&candidates, ", ", " and "),
                     plan->baseline->label);
    g_string_append_printf(out,
                           "# Made by studygate compare. Edit it freely, and run studygate check.\n"
                           "format: 1\nfamily: %s\ntitle: %s\n",
                           yaml_text(arena, id_of_name(arena, family)), yaml_text(arena, title));
    if (plan->subject)
        g_string_append_printf(out, "subject: %s\n", yaml_text(arena, plan->subject));
    g_string_append(out, "# source: {commit: ..., paths: [...]}  # lets studygate tell when this "
                         "has gone stale\nrecipe: {}  # add summary: what you changed\n");
}

static void write_cells(GString *out, const Plan *plan) {
    Arena *arena = plan->arena;
    const char *software =
        plan->software->count
            ? arena_concat(arena, ", software: ", yaml_flow(arena, plan->software), NULL)
            : "";
    g_string_append(out, "hardware:\n");
    EACH (hardware, plan->hardware.all)
        g_string_append_printf(out, "  %s: {device: %s%s}\n", yaml_text(arena, (*hardware)->id),
                               yaml_text(arena, (*hardware)->label), software);
    if (plan->hardware.all.count == 0)
        g_string_append_printf(out, "  device: {device: an unnamed device%s}  # name it\n",
                               software);
    size_t line_start = out->len;
    EACH (workload, plan->workloads.all) {
        const char *item = declaration(arena, *workload, node_new(arena, NODE_MAP));
        bool wraps = out->len - line_start + strlen(item) > LINE_WIDTH;
        line_start = wraps ? out->len : line_start;
        g_string_append(out, workload == plan->workloads.all.items ? "workloads: {"
                             : wraps                               ? ",\n  "
                                                                   : ", ");
        g_string_append(out, item);
    }
    g_string_append(out, plan->workloads.all.count ? "}\n" : "");
}

static void write_variants(GString *out, const Plan *plan) {
    Arena *arena = plan->arena;
    g_string_append(
        out,
        "variants:  # add decision: ship or no-ship to a candidate, and CI holds it to that\n");
    EACH (variant, plan->variants.all) {
        Node *keys = node_new(arena, NODE_MAP);
        const char *format =
            (*variant)->format ? (*variant)->format : format_in_name(arena, (*variant)->label);
        node_put_text(arena, keys, "role", *variant == plan->baseline ? "baseline" : "candidate");
        if (format) {
            Node *recipe = node_put_new(arena, keys, "recipe", NODE_MAP);
            node_put_text(arena, node_put_new(arena, recipe, "weights", NODE_MAP), "format",
                          format);
        }
        g_string_append_printf(out, "  %s\n", declaration(arena, *variant, keys));
    }
}

/* A literal block, unless YAML could not hold the text in one. */
static void write_text(GString *out, Arena *arena, const char *text) {
    text += g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
    if (!g_utf8_validate(text, -1, NULL) ||
        g_regex_match_simple("[^\\P{C}\t\r\n]|[\\x{2028}\\x{2029}]", text, 0, 0)) {
        g_string_append_printf(out, "%s\n", yaml_text(arena, text));
        return;
    }
    const Source source = {"", text, strlen(text)};
    g_string_append(out, "|2\n");
    for (size_t at = 0; at < source.length; at = source_next_line(&source, at)) {
        int length = (int)(source_line_end(&source, at) - at);
        g_string_append_printf(out, "%s%.*s\n", length ? "  " : "", length, text + at);
    }
}

static void write_table(GString *out, const Plan *plan, bool is_speed) {
    Arena *arena = plan->arena;
    if (plan->rows[is_speed].count == 0)
        return;
    g_string_append(out, is_speed ? "speed:\n  # method: {timer: ..., includes: ..., synchronized: "
                                    "..., interleaved: ...}  # how it was timed\n  metrics:\n"
                                  : "quality:\n  metrics:\n");
    EACH (metric, plan->metrics.all) {
        if ((*metric)->is_speed != is_speed)
            continue;
        Node *keys = node_new(arena, NODE_MAP);
        if ((*metric)->unit)
            node_put_text(arena, keys, "unit", (*metric)->unit);
        node_put_text(arena, keys, "better", better_name((*metric)->better));
        g_string_append_printf(out, "    %s\n", declaration(arena, *metric, keys));
    }
    g_string_append(out, "  rows:\n");
    EACH (row, plan->rows[is_speed])
        g_string_append_printf(out, "    - %s\n", yaml_flow(arena, *row));
}

static const char *threshold(Arena *arena, const char *key, const char *given) {
    return given ? arena_printf(arena, ", %s: %s, reason: Given with --%s.", key,
                                yaml_text(arena, given), key)
                 : "";
}

/* Only a candidate with two builds gets a rule on them, since no waiver switches a rule off. */
static void write_rules(GString *out, const Plan *plan) {
    Arena *arena = plan->arena;
    Words rebuilt = {.arena = arena};
    EACH (variant, plan->variants.all)
        if (*variant != plan->baseline && (*variant)->builds.count > 1)
            words_add(&rebuilt, yaml_text(arena, (*variant)->id));
    const char *scope =
        rebuilt.count + 1 == plan->variants.all.count
            ? ""
            : arena_printf(arena, ", variants: [%s]", words_join(&rebuilt, ", ", ", "));
    g_string_append(out, "rules:  # a threshold that is not here is the policy's\n");
    EACH (metric, plan->metrics.all)
        if ((*metric)->is_speed && (*metric)->treatment != WATCHED)
            g_string_append_printf(out, "  - {speedup: %s%s}\n", yaml_text(arena, (*metric)->id),
                                   threshold(arena, "min", plan->request->min));
    EACH (metric, plan->metrics.all) {
        const char *id = yaml_text(arena, (*metric)->id);
        if ((*metric)->is_speed || (*metric)->treatment == WATCHED)
            continue;
        g_string_append_printf(out, "  - {quality: %s%s%s}\n", id,
                               (*metric)->treatment == JUDGED_BY_MEAN ? ", cells: mean" : "",
                               threshold(arena, "tolerance", plan->request->tolerance));
        if (rebuilt.count > 0)
            g_string_append_printf(out, "  - {determinism: %s%s}\n", id, scope);
    }
}

const char *plan_write_record(const Plan *plan) {
    Arena *arena = plan->arena;
    GString *out = arena_string(arena);
    write_heading(out, plan);
    write_cells(out, plan);
    write_variants(out, plan);
    write_rules(out, plan);
    g_string_append(out, plan->request->waivers ? "waive:\n" : "");
    for (char **waiver = plan->request->waivers; waiver && *waiver; waiver++) {
        size_t length = strcspn(*waiver, "=");
        g_string_append_printf(out, "  %s: %s\n",
                               yaml_text(arena, arena_strndup(arena, *waiver, length)),
                               yaml_text(arena, *waiver + length + 1));
    }
    for (size_t i = 0; i < plan->texts.count; i++) {
        g_string_append_printf(out, "x-input-%zu: &input-%zu ", i + 1, i + 1);
        write_text(out, arena, plan->texts.items[i]);
    }
    write_table(out, plan, true);
    write_table(out, plan, false);
    return out->str;
}
