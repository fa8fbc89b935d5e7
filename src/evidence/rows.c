/* Which rows are meant (`where`), and whether those that were taken are samples of one thing. */
#include "base/number.h"
#include "document/json/json.h"
#include "evidence/reading.h"

#include <math.h>
#include <string.h>

/* A scalar's text, which is in `buffer` for a number that has none. */
static const char *text_of(const Node *node, NumberText *buffer) {
    if (!node_is(node, NODE_NUMBER) || node->text)
        return node_text(node);
    *buffer = number_exact(node->number);
    return buffer->text;
}

const char *scalar_text(Arena *arena, const Node *node) {
    NumberText buffer;
    const char *text = text_of(node, &buffer);
    return text == buffer.text ? arena_strdup(arena, text) : text;
}

const Node *row_field(const Node *row, const char *name) {
    static const char *const holders[] = {"parameters", "params", "extra_info", "doc"};
    const Pair *pair = node_find(row, name);
    if (pair)
        return pair->value;
    for (size_t i = 0; i < G_N_ELEMENTS(holders); i++)
        if ((pair = node_find(node_get(row, holders[i]), name)))
            return node_get(pair->value, "value") ? node_get(pair->value, "value") : pair->value;
    const char *dot = strchr(name, '.');
    NODE_EACH_PAIR (outer, dot ? row : NULL)
        if (node_has_text(outer->key, name, (size_t)(dot - name)))
            return row_field(outer->value, dot + 1);
    return NULL;
}

/* Tools write a flag as true in one version and as 1 in the next. */
double scalar_number(const Node *node) {
    double value = node_number(node);
    const char *text = node_text(node);
    if (!text || number_parse(&value, text))
        return value;
    if (word_is_among(text, strlen(text), " true false "))
        return g_ascii_tolower(*text) == 't';
    /* A spreadsheet's 0,5; but 1,200 could be 1200. */
    const char *comma = strchr(text, ',');
    if (!comma || (strlen(comma + 1) == 3 && *text != '0'))
        return NAN;
    g_autofree char *pointed = g_strdelimit(g_strdup(text), ",", '.');
    return number_parse(&value, pointed) ? value : NAN;
}

static bool has_value(const Node *field, const Node *wanted) {
    if (!field || field->kind == NODE_NULL || wanted->kind == NODE_NULL)
        return (!field || field->kind == NODE_NULL) && wanted->kind == NODE_NULL;
    if (field->text && wanted->text && g_str_equal(field->text, wanted->text))
        return true;
    /* A double cannot tell long ids apart, and "1.10" in quotes is not "1.1". */
    if (field->text && wanted->kind == NODE_STRING && field->kind == NODE_STRING)
        return false;
    double value = scalar_number(field);
    return value == scalar_number(wanted) && (fabs(value) < 0x1p53 || !field->text);
}

static const Node *innermost_field(const Node *const *rows, size_t count, const char *name) {
    const Node *field = NULL;
    while (!field && count > 0)
        field = row_field(rows[--count], name);
    return field;
}

static void note_refused(Reading *reading, const Node *const *rows, size_t count) {
    const Node *where = reading->selector->where;
    FileState *file = &reading->file;
    if (!file->offered) {
        file->offered = ARENA_NEW(reading->arena, Words, where->count);
        file->fields.arena = reading->arena;
        NODE_EACH_PAIR (pair, rows[count - 1])
            words_add(&file->fields, arena_strdup(reading->arena, pair->key->text));
    }
    for (size_t i = 0; i < where->count; i++) {
        NumberText buffer;
        const char *text =
            text_of(innermost_field(rows, count, where->pairs[i].key->text), &buffer);
        file->offered[i].arena = reading->arena;
        if (text)
            words_note(&file->offered[i], text);
    }
}

bool where_keeps(Reading *reading, const Node *const *rows, size_t count, bool is_last) {
    NODE_EACH_PAIR (pair, reading->selector->where) {
        const Node *field = innermost_field(rows, count, pair->key->text);
        if ((!field && !is_last) || has_value(field, pair->value))
            continue;
        if (!reading->file.has_kept)
            note_refused(reading, rows, count);
        return false;
    }
    reading->file.has_kept |= is_last;
    return true;
}

static const char *list_of(const Words *texts) {
    Words short_texts = {.arena = texts->arena};
    for (size_t i = 0; i < texts->count; i++)
        words_add(&short_texts, text_excerpt(texts->arena, texts->items[i]));
    return words_join(&short_texts, ", ", " and ");
}

bool where_has_kept(Reading *reading) {
    const FileState *file = &reading->file;
    const Node *where = reading->selector->where;
    if (!file->offered || file->has_kept)
        return true;
    Words clauses = {.arena = reading->arena};
    const char *absent = NULL;
    for (size_t i = 0; i < where->count; i++) {
        const char *name = text_excerpt(reading->arena, where->pairs[i].key->text);
        if (file->offered[i].count == 0)
            absent = name;
        else
            words_add(&clauses, arena_printf(reading->arena, "for \"%s\" it has %s", name,
                                             list_of(&file->offered[i])));
    }
    if (!absent)
        return reading_fail(reading, CODE_NO_VALUE, "\"where\" keeps nothing: %s",
                            words_join(&clauses, "; ", "; "));
    reading_fail(reading, CODE_NO_VALUE, "\"where\" keeps nothing: no row has a field \"%s\"",
                 absent);
    if (file->fields.count > 0)
        findings_help(&reading->faults, "%s", words_suggest(&file->fields, absent));
    return false;
}

static const char *in_yaml(Arena *arena, const char *text) {
    GString *out = arena_string(arena);
    bool is_plain = *text && !g_str_equal(text, "null");
    for (const char *at = text; *at; at++)
        is_plain &= g_ascii_isalnum(*at) || strchr("_./-", *at);
    if (is_plain)
        return text;
    json_write(out, node_new_text(arena, text));
    return out->str;
}

static const char *choice_of(Arena *arena, const char *name, const char *text) {
    return arena_printf(arena, "%s: %s", in_yaml(arena, name), in_yaml(arena, text));
}

static const char *where_for(Arena *arena, const char *name, const char *text) {
    return arena_printf(arena, "where: {%s}", choice_of(arena, name, text));
}

/* Fields that say what was run, known by their names. Examples may differ in all but the first. */
#define SYSTEM_WORDS                                                                               \
    " model variant precision dtype quant quantization backend engine runtime framework filter "
#define SETTING_WORDS                                                                              \
    " batch batchsize bs concurrency threads device gpu hardware provider format kernel op "       \
    "operator shape resolution task test benchmark case dataset workload scenario config mode "    \
    "command label algorithm impl implementation method tp seq seqlen sequence context ctx isl "   \
    "osl "
#define DETAIL_WORDS " name id type size file filename path len length count level version "

typedef enum { FIELD_OTHER, FIELD_SETTING, FIELD_SYSTEM } FieldKind;

static FieldKind kind_of_field(const char *text) {
    Name name;
    name_split(&name, text);
    if (word_is_among(text, strlen(text),
                      " name n_prompt n_gen n_depth n_ubatch n_gpu_layers type_k type_v flash_attn "
                      "request_rate num_prompts "))
        return FIELD_SETTING;
    size_t subject = name_word_is(&name, 0, " n num max weight weights kv execution ") ? 1 : 0;
    bool is_counter = name_word_is(&name, subject, " batch test case seq sequence ") &&
                      name_word_is(&name, subject + 1, " id ");
    if (is_counter || name.count > subject + 2 ||
        (name.count == subject + 2 && !name_word_is(&name, subject + 1, DETAIL_WORDS)))
        return FIELD_OTHER;
    return name_word_is(&name, subject, SYSTEM_WORDS)    ? FIELD_SYSTEM
           : name_word_is(&name, subject, SETTING_WORDS) ? FIELD_SETTING
                                                         : FIELD_OTHER;
}

typedef struct {
    const char *name;
    FieldKind kind;
    Words texts;
    double first, last;
    bool counts_up;            /* each number is the one before it, or one more */
    const Evidence *last_file; /* for a pattern, which gave it a value */
    bool is_measure;           /* a number has a fraction, as a precision of 0.93 does */
} PoolField;

struct Pool {
    Reading *reading;
    const char *selected;
    GHashTable *by_name;
    LIST_OF(PoolField *) fields; /* those that say what was run */
    GString *last_label;
    bool ends_in_doubt; /* the last row is an aggregate, unless another row follows */
};

Pool *pool_new(Reading *reading, const char *selected_field) {
    Pool *pool = ARENA_NEW(reading->arena, Pool, 1);
    *pool = (Pool){.reading = reading, .selected = selected_field};
    return pool;
}

static PoolField *find_field(Pool *pool, const char *name) {
    Arena *arena = pool->reading->arena;
    if (!pool->by_name)
        pool->by_name = arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal),
                                    (GDestroyNotify)g_hash_table_unref);
    PoolField *field = g_hash_table_lookup(pool->by_name, name);
    if (field || g_hash_table_size(pool->by_name) == MOST_SUGGESTED)
        return field;
    field = ARENA_NEW(arena, PoolField, 1);
    *field =
        (PoolField){.name = arena_strdup(arena, name),
                    .kind = g_str_equal(name, pool->selected) ? FIELD_OTHER : kind_of_field(name),
                    .texts.arena = arena,
                    .counts_up = true};
    g_hash_table_insert(pool->by_name, (char *)field->name, field);
    if (field->kind != FIELD_OTHER)
        *LIST_PUSH(arena, pool->fields) = field;
    return field;
}

/* Such as "run 3", or the input "cat.jpg". */
static bool names_a_sample(const char *text) {
    const char *dot = strrchr(text, '.');
    if (dot && word_is_among(dot + 1, strlen(dot + 1),
                             " jpg jpeg png bmp tif tiff webp wav flac mp3 mp4 txt pdf npy npz "))
        return true;
    size_t letters = strcspn(text, " _-#0123456789");
    const char *number = text + letters + strspn(text + letters, " _-#");
    return word_is_among(text, letters,
                         " r run round iter iteration trial rep repeat sample seed ") &&
           number_parse(NULL, number);
}

static void note_field(PoolField *field, const Node *value) {
    NumberText buffer;
    const char *text = text_of(value, &buffer);
    if (!text || names_a_sample(text))
        return;
    double number = scalar_number(value);
    if (field->texts.count == 0)
        field->first = field->last = number;
    field->counts_up &= number == field->last || number == field->last + 1;
    field->is_measure |=
        isfinite(number) && number != floor(number) && !g_str_equal(field->name, "request_rate");
    field->last = number;
    words_note(&field->texts, text);
}

#define AGGREGATE_WORDS                                                                            \
    " total totals sum average avg mean median geomean stddev stdev std cv min max overall "       \
    "summary aggregate p50 p90 p95 p99 "

/* The length of "mm" in "mm_mean"; 0 for "mean"; else that of the whole label. */
static size_t stem_length(const char *label) {
    const char *suffix = strrchr(label, '_');
    if (word_is_among(label, strcspn(label, ":"), AGGREGATE_WORDS))
        return 0;
    if (suffix && word_is_among(suffix + 1, strlen(suffix + 1),
                                " mean avg median stddev std cv min max BigO RMS "))
        return (size_t)(suffix - label);
    return strlen(label);
}

/* What a row is called: its key in a map, its name, or whatever text comes first. */
static const char *label_of(const Node *row, const char *key) {
    const char *label = key;
    NODE_EACH_PAIR (pair, label ? NULL : row) {
        const char *text = pair->value->kind == NODE_STRING ? pair->value->text : NULL;
        bool is_label = pair == row->pairs ||
                        word_is_among(pair->key->text, pair->key->count,
                                      " name label run round iter iteration trial stat statistic "
                                      "run_type type kind ");
        if (text && is_label && (!label || (!label[stem_length(label)] && stem_length(text) == 0)))
            label = text;
    }
    return label ? label : "";
}

/* A row that is called "mean" is a fine value by itself, and no sample beside others. */
static bool sums_up(const char *label, const char *other) {
    size_t stem = stem_length(label);
    return label[stem] &&
           (stem == 0 || (stem == stem_length(other) && !strncmp(label, other, stem)));
}

/* A prompt or an operator can be called "max" too. */
static bool may_be_a_name(const char *label, const char *neighbour) {
    return word_is_among(label, strlen(label), " min max sum std cv ") && *neighbour &&
           !strpbrk(neighbour, "0123456789") && stem_length(neighbour) > 0;
}

static void set_aggregate_aside(Reading *reading, Span span, const char *label, const char *name) {
    Arena *arena = reading->arena;
    reading_set_aside(
        reading, span,
        arena_printf(arena, "the aggregate \"%s\" is among its samples",
                     text_excerpt(arena, label)),
        name ? arena_printf(arena, "keep one kind of row, as in %s", where_for(arena, "name", name))
             : "delete the rows that sum up others, or keep the rest with \"where\"");
}

static void check_label(Pool *pool, const Node *row, const char *label) {
    const char *last = pool->last_label ? pool->last_label->str : label;
    pool->reading->file.has_labels |= *label != '\0';
    pool->ends_in_doubt = may_be_a_name(label, last);
    if (!g_str_equal(label, last) && !pool->ends_in_doubt && !may_be_a_name(last, label) &&
        (sums_up(label, last) || sums_up(last, label)))
        set_aggregate_aside(pool->reading, row->span, sums_up(label, last) ? label : last,
                            node_get_text(row, "name") == label ? last : NULL);
    if (!pool->last_label)
        pool->last_label = arena_string(pool->reading->arena);
    g_string_assign(pool->last_label, label);
}

void pool_add_for_pattern(Reading *reading, const Node *row, const char *selected_field) {
    if (reading->file_count < 2 || reading->selector->as == AS_EXAMPLES ||
        reading_wants_text(reading))
        return;
    if (!reading->pattern_pool)
        reading->pattern_pool = pool_new(reading, selected_field);
    NODE_EACH_PAIR (pair, row) {
        PoolField *field = find_field(reading->pattern_pool, pair->key->text);
        /* These may well name the round. */
        if (!field || field->kind == FIELD_OTHER || field->last_file == reading->evidence ||
            word_is_among(pair->key->text, pair->key->count, " name label command "))
            continue;
        field->last_file = reading->evidence;
        note_field(field, pair->value);
    }
}

void pool_add(Pool *pool, const Node *row, const char *key) {
    Reading *reading = pool->reading;
    Taking as = reading->selector->as;
    if (reading->set_aside || reading_wants_text(reading) || (!key && row->kind != NODE_MAP))
        return;
    /* A right or wrong answer sums up nothing, whatever its example is called. */
    const Node *score = row->kind == NODE_MAP ? node_get(row, pool->selected) : row;
    bool is_answer =
        as == AS_EXAMPLES && (!score || scalar_number(score) == 0 || scalar_number(score) == 1);
    check_label(pool, row, is_answer ? "" : label_of(row, key));
    NODE_EACH_PAIR (pair, as == AS_SAMPLES || as == AS_EXAMPLES ? row : NULL) {
        PoolField *field = find_field(pool, pair->key->text);
        if (field && field->kind >= (as == AS_EXAMPLES ? FIELD_SYSTEM : FIELD_SETTING))
            note_field(field, pair->value);
    }
}

/* "batch" may also number the batches of one run. */
static bool is_counter(const PoolField *field) {
    return field->counts_up && (field->first == 0 || field->last > 4) &&
           word_is_among(field->name, strlen(field->name), " batch test case name seq sequence ");
}

void pool_finish(const Pool *pool) {
    Arena *arena = pool->reading->arena;
    const PoolField *first = NULL;
    bool is_of_files = pool == pool->reading->pattern_pool;
    if (pool->ends_in_doubt)
        set_aggregate_aside(pool->reading, (Span){0}, pool->last_label->str, NULL);
    Words choices = {.arena = arena};
    EACH (listed, pool->fields) {
        const PoolField *field = *listed;
        if (field->texts.count < 2 || field->is_measure || is_counter(field))
            continue;
        first = first ? first : field;
        words_add(&choices, choice_of(arena, field->name, field->texts.items[0]));
    }
    if (!first)
        return;
    reading_warn(pool->reading, CODE_MIXED_ROWS, (Span){0},
                 arena_printf(arena, "%s differ in \"%s\" (%s), and are taken as one thing",
                              is_of_files ? "the pattern's files" : "its rows",
                              text_excerpt(arena, first->name), list_of(&first->texts)),
                 is_of_files ? "narrow the pattern to runs of one kind"
                             : arena_printf(arena, "pick one, as in where: {%s}",
                                            words_join(&choices, ", ", ", ")));
}

const char *where_between(Arena *arena, const Node *first, const Node *second) {
    const char *found = NULL;
    NODE_EACH_PAIR (pair, first) {
        const char *text = scalar_text(arena, pair->value), *name = pair->key->text;
        if (!text || has_value(row_field(second, name), pair->value))
            continue;
        if (kind_of_field(name) != FIELD_OTHER)
            return where_for(arena, name, text);
        if (!found && pair->value->kind != NODE_NUMBER)
            found = where_for(arena, name, text);
    }
    const Node *parameters = node_get(first, "parameters");
    return !found && parameters ? where_between(arena, parameters, second) : found;
}

void reading_set_joined_aside(Reading *reading, Span span) {
    reading_set_aside(reading, span, "it joins several runs",
                      "keep each run in a file of its own, and name them all with a *");
}

/* A header may also be repeated on each page of one run. So batches count as joined runs only if
 * they lie further apart than each is wide. */
void reading_end_batch(Reading *reading) {
    Batch *batch = &reading->file.batch;
    Batch next = {reading->values->len, reading->values->len - batch->first, INFINITY, 0};
    for (size_t i = batch->first; i < reading->values->len; i++) {
        next.least = fmin(next.least, g_array_index(reading->values, double, i));
        next.most = fmax(next.most, g_array_index(reading->values, double, i));
    }
    bool is_telling = next.count * batch->count >= 8 && reading->selector->metric->is_speed &&
                      reading->selector->as == AS_SAMPLES;
    double gap = fmax(next.least - batch->most, batch->least - next.most);
    if (is_telling && gap > next.most - next.least && gap > batch->most - batch->least &&
        gap > 0.05 * fmin(next.least, batch->least))
        reading_set_joined_aside(reading, (Span){0});
    *batch = next;
}
