/* How a row was made: by which commands and software, and whether its job finished. */
#include "base/number.h"
#include "study/load/loader.h"

/* A stamp is "b1234abcd-c1234abcd". Its letters keep a spreadsheet from taking it for a number. */
enum { DIGEST_DIGITS = 8 };

static const char *digest(Arena *arena, const Node *command) {
    g_autofree char *text = g_strdup(node_text(command) ? command->text : "");
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, g_strstrip(text), -1);
    return arena_strndup(arena, sum, DIGEST_DIGITS);
}

static const Node *build_command(const Node *root) {
    return node_get(node_get(root, "measure"), "build");
}

const char *stamp_of(Arena *arena, const Node *root, const Node *command) {
    return arena_concat(arena, "b", digest(arena, build_command(root)), "-c",
                        digest(arena, command), NULL);
}

static void add_step(Arena *arena, MeasureSteps *steps, const Node *root, const Node *keys) {
    const Node *command = node_get(keys, "command");
    if (node_text(command))
        *LIST_PUSH(arena, *steps) =
            (MeasureStep){keys, keys != node_get(root, "measure"), stamp_of(arena, root, command)};
}

MeasureSteps measure_steps(Arena *arena, const Node *root) {
    const Node *measure = node_get(root, "measure"), *quality = node_get(measure, "quality");
    MeasureSteps steps = {0};
    add_step(arena, &steps, root, measure);
    add_step(arena, &steps, root, quality);
    NODE_EACH_ITEM (item, quality)
        add_step(arena, &steps, root, item);
    return steps;
}

const char *stamp_key(Arena *arena, const Study *study, const char *key) {
    EACH (metric, study->metrics)
        if (g_ascii_strcasecmp(metric->name.id, key) == 0)
            return stamp_key(arena, study, arena_concat(arena, key, "_", NULL));
    return key;
}

bool step_ignores_build(const Node *root, const MeasureStep *step) {
    const char *build = node_text(build_command(root));
    return step->is_evaluation && !(build && *build) &&
           !strstr(node_get_text(step->keys, "command"), "STUDYGATE_BUILD");
}

const char *cell_said(const char *text) {
    double number = 1;
    if (!text || !text[strspn(text, " \t-.?")] || (number_parse(&number, text) && number == 0))
        return NULL;
    const char *nothing = " 0,0 na n/a n.a. #n/a <na> nan nat none nil null \\n n no f false off ";
    return word_is_among(text, strlen(text), nothing) ? NULL : text;
}

/* An apostrophe keeps a spreadsheet from running the cell as a formula. */
const char *software_cell(Arena *arena, const Hardware *hardware) {
    const char *stack = hardware->stack;
    return stack && strspn(stack, "=+-@ \t\r\n") ? arena_concat(arena, "'", stack, NULL) : stack;
}

bool software_is_current(const char *cell, const Hardware *hardware) {
    if (!cell || !hardware || g_strcmp0(cell, hardware->stack) == 0)
        return true;
    /* The parts may be in any order. */
    g_auto(GStrv) own = g_strsplit(cell + (*cell == '\''), ", ", -1);
    g_auto(GStrv) other = g_strsplit(hardware->stack ? hardware->stack : "", ", ", -1);
    bool same = g_strv_length(own) == g_strv_length(other);
    for (char **part = own; same && *part; part++)
        same = g_strv_contains((const char *const *)other, *part);
    return same;
}

static const char *stamp_cell(const RowSource *reader, const Row *row) {
    return cell_said(node_get_text(row->node, reader->stamp_key));
}

static bool has_figure_of(const Row *row, const MeasureStep *step) {
    NODE_EACH_PAIR (metric, node_get(step->keys, "metrics"))
        NODE_EACH_PAIR (cell, row->node)
            if (g_ascii_strcasecmp(metric->key->text, cell->key->text) == 0)
                return true;
    return false;
}

/* The step that would now give this row's figures; for a row with none, one that has its stamp. */
static const MeasureStep *step_of(const RowSource *reader, const Row *row) {
    const char *stamp = stamp_cell(reader, row);
    const MeasureStep *found = NULL;
    EACH (step, reader->steps)
        if (has_figure_of(row, step) && (!found || g_strcmp0(step->stamp, stamp) != 0))
            found = step;
    EACH (step, reader->steps)
        if (!found && g_strcmp0(step->stamp, stamp) == 0)
            found = step;
    return found;
}

/* "the build command" or "its command", if that has changed since; else NULL. */
static const char *changed_command(const RowSource *reader, const Row *row) {
    const char *stamp = stamp_cell(reader, row);
    const MeasureStep *step = step_of(reader, row);
    if (!stamp || reader->steps.count == 0 || (step && strcmp(step->stamp, stamp) == 0))
        return NULL;
    return strncmp(stamp, reader->steps.items->stamp, 1 + DIGEST_DIGITS) == 0 ? "its command"
                                                                              : "the build command";
}

bool row_is_comparable(const RowSource *reader, const Row *row, const Node *software) {
    return software_is_current(node_text(software), row->cell.hardware) &&
           !changed_command(reader, row);
}

/* A row from before there were stamps is taken to be from the record's `measure`. */
static bool repeats_first_build(const RowSource *reader, const Row *row) {
    const Node *root = reader->loader->study->root;
    const MeasureStep *step = step_of(reader, row);
    bool is_measured = stamp_cell(reader, row) ||
                       (row->job && node_number(node_get(node_get(root, "measure"), "builds")) > 1);
    return is_measured && step && step_ignores_build(root, step) && row->build &&
           strcmp(row->build, "1") != 0;
}

void add_row_doubts(const RowSource *reader, Row *row) {
    Arena *arena = reader->loader->arena;
    const char *cause = cell_said(node_get_text(row->node, reader->unfinished_key));
    const char *changed = changed_command(reader, row);
    const char *job =
        row->job && (cause || changed) ? arena_concat(arena, "job ", row->job, NULL) : "its job";
    if (cause)
        *LIST_PUSH(arena, row->doubts) = (ValueDoubt){
            CODE_UNFINISHED, row->span, arena_printf(arena, "%s did not finish (%s)", job, cause),
            "finish it with \"studygate measure --resume\", or measure again with --replace"};
    if (changed)
        *LIST_PUSH(arena, row->doubts) =
            (ValueDoubt){CODE_CHANGED_COMMAND, row->span,
                         arena_printf(arena, "%s has changed since %s measured it", changed, job),
                         "run \"studygate measure --replace\", or restore the command"};
    if (repeats_first_build(reader, row))
        *LIST_PUSH(arena, row->doubts) =
            (ValueDoubt){CODE_SAME_BUILD, row->span,
                         "nothing was built twice, so its builds may be the same one",
                         "add measure.build, or use STUDYGATE_BUILD in the evaluation's command"};
}

/* 0 if the jobs differ in that. */
static size_t rounds_of(Rows rows) {
    size_t least = SIZE_MAX, most = 0;
    EACH (row, rows)
        EACH (measurement, row->measurements)
            if (!measurement->metric->is_size && measurement->value.sample_count) {
                least = MIN(least, measurement->value.sample_count);
                most = MAX(most, measurement->value.sample_count);
            }
    return least == most ? most : 0;
}

void state_rounds(Loader *loader) {
    Arena *arena = loader->arena;
    Table *speed = &loader->study->speed;
    const char *key = stamp_key(arena, loader->study, "stamp");
    size_t timed = 0, stamped = 0;
    EACH (row, speed->rows)
        EACH (measurement, row->measurements) {
            timed += !measurement->metric->is_size;
            stamped += !measurement->metric->is_size && node_get(row->node, key);
        }
    if (timed == 0 || stamped < timed)
        return;
    Node *method = node_new(arena, NODE_MAP);
    method->span = (speed->method ? speed->method : speed->node)->span;
    NODE_EACH_PAIR (pair, speed->method)
        if (strcmp(pair->key->text, "rounds") != 0 && strcmp(pair->key->text, "interleaved") != 0)
            *ARENA_PUSH(arena, method->pairs, method->count) = *pair;
    node_put_boolean(arena, method, "interleaved", true);
    Node *rounds = node_new_number(arena, (double)rounds_of(speed->rows));
    rounds->text = arena_printf(arena, "%.0f", rounds->number);
    rounds->count = (uint32_t)strlen(rounds->text);
    if (rounds->number > 0)
        node_put(arena, method, "rounds", rounds);
    speed->method = method;
}
