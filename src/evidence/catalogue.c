/* Lists a tool's file by examining each entry as a selector would. */
#include "evidence/reading.h"

const char *catalogue_tool_of(const Source *source) {
    g_autoptr(Arena) scratch = arena_new();
    const Tool *tool = tool_of_file(evidence_new(scratch, source));
    return tool ? tool->name : NULL;
}

static const char *first_text(const Node *flat, Keys keys) {
    for (; keys && *keys; keys++)
        if (node_get_text(flat, *keys) && *node_get_text(flat, *keys))
            return node_get_text(flat, *keys);
    return NULL;
}

static void list_figure(Reading *reading, ListedEntry *listed, ToolEntry entry, const char *key,
                        bool is_headline) {
    const Tool *tool = reading->selector->tool;
    const ToolFigure *figure = tool_figure(tool, key);
    const Node *figures = tool_figures_of(tool, entry.node), *value = node_get(figures, key);
    if (!value || (value->kind == NODE_STRING && !g_ascii_isdigit(*value->text)) ||
        (scalar_number(value) == -1 && key_fits(tool->not_run, key)) || !figure)
        return;
    FileValues stated = {.task = ""};
    Reading one = {.arena = reading->arena,
                   .selector = reading->selector,
                   .evidence = reading->evidence,
                   .file.tool = tool,
                   .result = &stated,
                   .better = figure->better,
                   .doubts.arena = reading->arena};
    if (is_headline)
        tool_examine(&one, tool, entry, key, figure);
    else if (tool->check)
        tool->check(&one, entry, key);
    reading_take_facts(&one);
    const char *unit = tool_unit(&one, figure, figures, key);
    unit = unit || figure->is_hint ? unit : node_get_text(figures, "time_unit");
    ListedFigure found = {key, unit, one.better, unit_is_rate(unit) || unit_is_cost(unit),
                          is_headline};
    if (found.is_speed)
        found.better = unit_is_rate(unit) ? BETTER_HIGHER : BETTER_LOWER;
    *LIST_PUSH(reading->arena, listed->figures) = found;
    if (is_headline) {
        listed->work = stated.work;
        listed->setup = stated.setup;
    }
}

static void list_entry(Reading *reading, Catalogue *catalogue, const char *name, ToolEntry entry,
                       const Node *where) {
    Arena *arena = reading->arena;
    const Tool *tool = reading->selector->tool;
    if (tool->tables && task_is_total(entry.run, name))
        return;
    const Node *flat = tool_flatten(arena, tool, entry);
    ListedEntry listed = {.name = *name ? name : NULL,
                          .where = node_pair_count(where) > 0 ? where : NULL,
                          .group = tool->tables ? task_group(arena, entry.run, name) : NULL,
                          .model = first_text(flat, tool->model),
                          .device = first_text(flat, tool->device),
                          .software = first_text(flat, tool->software)};
    const char *headline = tool_headline(tool, entry.node);
    if (headline)
        list_figure(reading, &listed, entry, headline, true);
    NODE_EACH_PAIR (pair, tool_figures_of(tool, entry.node))
        if (pair->key->text != headline && key_fits(tool->others, pair->key->text))
            list_figure(reading, &listed, entry, pair->key->text, false);
    if (listed.figures.count > 0 || !tool->tables)
        *LIST_PUSH(arena, catalogue->entries) = listed;
}

static void list_named(Reading *reading, Catalogue *catalogue, const EntryIndex *index,
                       const char *name) {
    const NamedEntries *named = g_hash_table_lookup(index->by_name, name);
    const Tool *tool = reading->selector->tool;
    const ToolEntry *entries = named->items;
    size_t count = tool_is_one_measurement(tool, named) ? 1 : named->count;
    if (count > MOST_SUGGESTED)
        reading_fail(reading, CODE_LIMIT, (Span){0}, "over 1,000 of its entries have one name");
    for (size_t i = 0; i < count && count <= MOST_SUGGESTED; i++)
        list_entry(reading, catalogue, name, entries[i],
                   where_apart(reading->arena, tool, entries, count, i));
}

/* A group that has no score is not listed, and so stands for nothing. */
static void mark_groups(Catalogue *catalogue) {
    EACH (member, catalogue->entries) {
        const char *name = member->group;
        member->group = NULL;
        for (size_t i = 0; name && i < catalogue->entries.count; i++)
            if (g_strcmp0(catalogue->entries.items[i].name, name) == 0) {
                catalogue->entries.items[i].is_group = true;
                member->group = name;
            }
    }
}

bool catalogue_read(Catalogue *catalogue, Evidence *evidence, Findings *findings) {
    const Tool *tool = tool_of_file(evidence);
    *catalogue = evidence->catalogue ? *evidence->catalogue : (Catalogue){0};
    if (!tool || evidence->catalogue)
        return true;
    *catalogue = (Catalogue){tool->name, tool->read_examples, tool->times_commands, {0}};
    Selector selector = {.metric = &(Metric){.unit = NULL}, .tool = tool, .as = AS_ONE};
    Reading reading = {.arena = evidence->arena,
                       .selector = &selector,
                       .evidence = evidence,
                       .rows = (FileRow[2]){{.count = 0}},
                       .result = &(FileValues){0},
                       .faults.arena = evidence->arena};
    const EntryIndex *index = tool_index(&reading, tool);
    for (size_t i = 0; index && i < index->names.count; i++)
        list_named(&reading, catalogue, index, index->names.items[i]);
    mark_groups(catalogue);
    if (index && catalogue->entries.count == 0)
        reading_fail(&reading, CODE_NO_VALUE, (Span){0}, "it holds no results of %s", tool->name);
    findings_append(findings, &reading.faults);
    if (reading.faults.count == 0)
        evidence->catalogue = arena_copy(evidence->arena, catalogue, sizeof *catalogue);
    return reading.faults.count == 0;
}
