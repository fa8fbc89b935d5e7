/* Whether the rows that gave a value's samples are samples of one thing. */
#include "evidence/reading.h"

struct WatchedField {
    const char *name;
    FieldKind kind;
    Words texts;
    const Evidence *file; /* that gave it its last value, */
    char last_text[32];   /* which was this */
    double first, last;   /* in that file */
    bool differs_in_file;
    bool counts_up;  /* each number is the one before it, or one more */
    bool is_measure; /* a number has a fraction, as a precision of 0.93 does */
};

static WatchedField *watch(Reading *reading, FileRow *row, const char *name) {
    EACH (field, row->fields)
        if (g_str_equal((*field)->name, name))
            return *field;
    FieldKind kind = kind_of_field(name);
    /* Each step of a timed loop is a sample of its speed. */
    if (kind == FIELD_OTHER || row->fields.count == MOST_WATCHED ||
        (kind == FIELD_SERIES && reading->selector->metric->is_speed))
        return NULL;
    WatchedField field = {arena_strdup(reading->arena, name), kind, .texts.arena = reading->arena,
                          .counts_up = true};
    return *LIST_PUSH(reading->arena, row->fields) =
               arena_copy(reading->arena, &field, sizeof field);
}

void pool_learn_keys(Reading *reading, FileRow *row) {
    RowKeys *keys = &row->keys;
    size_t labels = 0, watched = 0;
    for (uint32_t i = 0; i < node_pair_count(row->entry.node); i++) {
        const Node *key = row->entry.node->pairs[i].key;
        if (g_strcmp0(key->text, row->field) == 0)
            continue;
        if (word_is_among(key->text, key->count,
                          " parameters params extra_info config settings args "))
            keys->options_at = i + 1;
        if (labels < MOST_WATCHED - 1 &&
            (i == 0 || word_is_among(key->text, key->count,
                                     " name label run round iter iteration trial stat statistic "
                                     "run_type type kind ")))
            keys->labels_at[labels++] = i + 1;
        if (watched < MOST_WATCHED - 1 && (keys->watched[watched] = watch(reading, row, key->text)))
            keys->watched_at[watched++] = i + 1;
    }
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

static void note_field(const Reading *reading, WatchedField *field, const Node *value) {
    bool is_same_file = field->file == reading->evidence;
    if (value->kind == NODE_NULL || value->kind >= NODE_LIST ||
        (is_same_file &&
         (value->text ? g_str_equal(value->text, field->last_text) : value->number == field->last)))
        return;
    NumberText digits = value->text ? (NumberText){""} : number_exact(value->number);
    const char *text = value->text ? value->text : digits.text;
    if (names_a_sample(text))
        return;
    double number = scalar_number(value);
    if (!is_same_file)
        field->first = field->last = number;
    size_t known = field->texts.count;
    words_note(&field->texts, text);
    field->differs_in_file |= is_same_file && field->texts.count > known;
    field->counts_up &= number == field->last || number == field->last + 1;
    field->is_measure |=
        isfinite(number) && number != floor(number) && !g_str_equal(field->name, "request_rate");
    field->file = reading->evidence;
    field->last = number;
    g_strlcpy(field->last_text, text, sizeof field->last_text);
}

#define AGGREGATE_WORDS                                                                            \
    " total totals sum count average avg mean median geomean stddev stdev std cv min max overall " \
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
static const char *label_of(const FileRow *row) {
    const char *label = row->entry.key;
    for (const uint32_t *at = row->keys.labels_at; *at && !row->entry.key; at++) {
        const Node *value = row->entry.node->pairs[*at - 1].value;
        if (value->kind == NODE_STRING &&
            (!label || (!label[stem_length(label)] && stem_length(value->text) == 0)))
            label = value->text;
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
    return word_is_among(label, strlen(label), " min max sum count std cv ") && *neighbour &&
           !strpbrk(neighbour, "0123456789") && stem_length(neighbour) > 0;
}

static void set_aggregate_aside(Reading *reading, Span span, const char *label) {
    reading_set_aside(
        reading, span, "delete the rows that sum up others, or keep the rest with \"where\"",
        "the aggregate \"%s\" is among its samples", text_excerpt(reading->arena, label));
}

static void check_label(Reading *reading, FileRow *row) {
    const Node *node = row->entry.node;
    bool is_example = reading->selector->as == AS_EXAMPLES;
    const Node *score = !is_example ? NULL : row->field ? node_get(node, row->field) : node;
    /* A right or wrong answer sums up nothing, whatever its example is called. */
    bool is_answer = is_example && (scalar_number(score) == 0 || scalar_number(score) == 1 ||
                                    node_is(score, NODE_MAP));
    const char *label = is_answer ? "" : label_of(row), *last = row->label;
    row->answers += is_answer && row->answers == row->count;
    bool is_first = row->count++ == 0;
    row->ends_in_doubt = false;
    if (!is_first && g_str_equal(label, last))
        return;
    reading->file.has_labels |= *label != '\0';
    /* Under any name, such as "accuracy", a footer is all that follows so many answers. */
    bool is_footer = row->answers >= TELLING_ANSWERS && *label && !strpbrk(label, "0123456789") &&
                     row->count - row->answers <= LONGEST_FOOTER;
    row->ends_in_doubt = is_footer || may_be_a_name(label, last);
    if (!is_first && !may_be_a_name(label, last) && !may_be_a_name(last, label) &&
        (sums_up(label, last) || sums_up(last, label)))
        set_aggregate_aside(reading, node->span, sums_up(label, last) ? label : last);
    if (strlen(label) >= sizeof row->label)
        label = "";
    g_strlcpy(row->label, label, sizeof row->label);
}

/* With no tool to describe a file, only these are known to be its settings. */
static bool is_load(const Reading *reading, const char *name) {
    return reading->selector->metric->is_speed && kind_of_field(name) == FIELD_LOAD &&
           !node_find(reading->selector->where, name);
}

void pool_add(Reading *reading, FileRow *row) {
    if (reading->result->set_aside || reading_wants_text(reading))
        return;
    if (row->is_listed && !reading->selector->tool &&
        (row->entry.key || row->entry.node->kind == NODE_MAP))
        check_label(reading, row);
    uint32_t options = row->keys.options_at;
    NODE_EACH_PAIR (pair, options ? row->entry.node->pairs[options - 1].value : NULL)
        if (is_load(reading, pair->key->text))
            reading_setting(reading, pair->key->text, scalar_text(reading->arena, pair->value));
    for (size_t i = 0; row->keys.watched_at[i]; i++)
        note_field(reading, row->keys.watched[i],
                   row->entry.node->pairs[row->keys.watched_at[i] - 1].value);
}

void pool_end_file(Reading *reading) {
    for (FileRow *row = reading->rows; row < reading->rows + MOST_ROWS; row++) {
        if (row->ends_in_doubt)
            set_aggregate_aside(reading, (Span){0}, row->label);
        row->ends_in_doubt = false;
        row->count = row->answers = 0;
        *row->label = '\0';
    }
}

void pool_doubt_series(Reading *reading, const char *counter) {
    reading_doubt(reading, CODE_MIXED_ROWS, (Span){0},
                  arena_printf(reading->arena,
                               "its values differ in their %s, so they are a series and no samples",
                               counter),
                  "take the last one with as: last, or the best with as: max or as: min");
}

static bool is_mixed(const WatchedField *field, Taking as) {
    size_t length = strlen(field->name);
    if (field->texts.count < 2 || (field->is_measure && field->kind != FIELD_SERIES))
        return false;
    /* From one file to the next, these may well name the round. */
    if (!field->differs_in_file)
        return as != AS_EXAMPLES && !word_is_among(field->name, length, " name label command ");
    /* "batch" may also number the batches of one run. */
    if (field->counts_up && (field->first == 0 || field->last > 4) &&
        word_is_among(field->name, length, " batch test case name seq sequence "))
        return false;
    return as == AS_SAMPLES || (field->kind == FIELD_SYSTEM && as >= AS_LAST);
}

void pool_finish(Reading *reading) {
    Arena *arena = reading->arena;
    const Selector *selector = reading->selector;
    const WatchedField *first = NULL;
    Node *where = node_new(arena, NODE_MAP);
    for (const FileRow *row = reading->rows; row < reading->rows + MOST_ROWS; row++)
        EACH (listed, row->fields) {
            const WatchedField *field = *listed;
            if (field->texts.count == 1 && !reading->file.tool && is_load(reading, field->name))
                reading_setting(reading, field->name, text_excerpt(arena, field->texts.items[0]));
            if (!is_mixed(field, selector->as))
                continue;
            if (field->kind == FIELD_SERIES && field->differs_in_file)
                pool_doubt_series(reading, field->name);
            else if (field->kind != FIELD_SERIES)
                node_put_text(arena, where, field->name, field->texts.items[0]);
            first = first || where->count == 0 ? first : field;
        }
    if (first)
        reading_doubt(reading, CODE_MIXED_ROWS, (Span){0},
                      arena_printf(arena, "%s differ in \"%s\" (%s), and are taken as one thing",
                                   first->differs_in_file ? "its rows" : "the pattern's files",
                                   text_excerpt(arena, first->name), words_in_short(&first->texts)),
                      first->differs_in_file ? where_advice(arena, where)
                                             : "narrow the pattern to runs of one kind");
}

void pool_set_joined_aside(Reading *reading, Span span) {
    reading_set_aside(reading, span, ONE_RUN_CURE, "it joins several runs");
}

/* A header may also be repeated on each page of one run. So batches count as joined runs only if
 * they lie further apart than each is wide. */
void pool_end_batch(Reading *reading) {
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
        pool_set_joined_aside(reading, (Span){0});
    *batch = next;
}
