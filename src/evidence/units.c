/* The units that a file states, and the way from them to the metric's. */
#include "evidence/reading.h"
#include "study/unit.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *spellings; /* others, in any letter case, with a space on each side */
    const char *base;      /* one that unit_convert knows, or that stands alone */
    double in_base;
    const char *per_second;
} FileUnit;

static const FileUnit UNITS[] = {
    {"ms", " ms msec msecs millis millisecond milliseconds ", "ms", 1, NULL},
    {"s", " sec secs second seconds ", "s", 1, NULL},
    {"us", " us \u00B5s \u03BCs usec usecs micros microsecond microseconds ", "us", 1, NULL},
    {"ns", " ns nsec nsecs nanos nanosecond nanoseconds ", "ns", 1, NULL},
    {"ps", "", "ns", 1e-3, NULL},
    {"min", " mins minute minutes ", "min", 1, NULL},
    {"h", " hour hours ", "min", 60, NULL},
    {"B", " byte bytes ", "B", 1, "B/s"},
    {"kB", " kb kbytes ", "kB", 1, "kB/s"},
    {"MB", " mb mbytes ", "MB", 1, "MB/s"},
    {"GB", " gb gbytes ", "GB", 1, "GB/s"},
    {"TB", " tb ", "GB", 1e3, "TB/s"},
    {"KiB", " kib ", "KiB", 1, "KiB/s"},
    {"MiB", " mib ", "MiB", 1, "MiB/s"},
    {"GiB", " gib ", "GiB", 1, "GiB/s"},
    {"GFLOPS", " gflops gflop ", "GFLOPS", 1, NULL},
    {"TFLOPS", " tflops tflop ", "GFLOPS", 1e3, NULL},
    {"%", " percent pct ", "%", 1, NULL},
    {"fraction", "", "%", 100, NULL},
};

static size_t word_length(const char *text) {
    size_t length = g_str_has_prefix(text, "\u00B5") || g_str_has_prefix(text, "\u03BC") ? 2 : 0;
    while (g_ascii_isalpha(text[length]))
        length++;
    return length ? length : *text == '%';
}

static const FileUnit *find_word(const char *word, size_t length) {
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (strncmp(UNITS[i].name, word, length) == 0 && !UNITS[i].name[length])
            return &UNITS[i];
    /* "Mb" is megabits. */
    if (length == 2 && g_ascii_isupper(word[0]) && word[1] == 'b')
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (word_is_among(word, length, UNITS[i].spellings))
            return &UNITS[i];
    return NULL;
}

/* "ms/token" is a time, and "MB/s" is no size. */
static const FileUnit *find_unit(const char *text, size_t length, bool *is_rate) {
    const FileUnit *unit = find_word(text, length);
    const char *per = text[length] == '/' ? text + length + 1 : "";
    *is_rate = unit && unit->per_second && word_is_among(per, strspn(per, "secSEC"), " s sec ") &&
               !g_ascii_isalpha(per[strspn(per, "secSEC")]);
    return unit;
}

/* Rates of anything, which a file states as "tok/min" or "qps". */
typedef struct {
    const char *name, *spellings;
    double seconds;
} Period;

static const Period PERIODS[] = {{"per second", " s sec second ", 1},
                                 {"per minute", " min minute ", 60},
                                 {"per hour", " h hr hour ", 3600}};

static const Period *find_period(const char *word, size_t length) {
    for (size_t i = 0; i < G_N_ELEMENTS(PERIODS); i++)
        if (word_is_among(word, length, PERIODS[i].spellings))
            return &PERIODS[i];
    return NULL;
}

/* Of the rate that starts with the word at `text`, or NULL. */
static const Period *period_of_rate(const char *text, size_t length) {
    if (text[length] == '/')
        return find_period(text + length + 1, word_length(text + length + 1));
    return word_is_among(text, length, " qps fps rps tps ips ") ? PERIODS : NULL;
}

static const Period *period_named(const char *name) {
    for (size_t i = 0; name && i < G_N_ELEMENTS(PERIODS); i++)
        if (g_str_equal(PERIODS[i].name, name))
            return &PERIODS[i];
    return NULL;
}

static const char *name_of(const char *text, size_t length) {
    bool is_rate = false;
    const FileUnit *unit = find_unit(text, length, &is_rate);
    const Period *period = unit ? NULL : period_of_rate(text, length);
    return period ? period->name : !unit ? NULL : is_rate ? unit->per_second : unit->name;
}

typedef enum { OF_OTHER, OF_TIME, OF_SIZE, OF_RATE } Dimension;

static Dimension dimension_of(const char *text) {
    bool is_rate = false;
    const FileUnit *unit = text ? find_unit(text, strcspn(text, "/"), &is_rate) : NULL;
    if (is_rate || period_named(text) ||
        (text && !unit && period_of_rate(text, strcspn(text, "/"))))
        return OF_RATE;
    return !unit                      ? OF_OTHER
           : unit_is_time(unit->base) ? OF_TIME
           : unit_is_size(unit->base) ? OF_SIZE
                                      : OF_OTHER;
}

static const char *expected_unit(const Reading *reading) {
    const Selector *selector = reading->selector;
    return selector->unit ? selector->unit : selector->metric->unit;
}

/* A time where a rate is expected, and the like. */
static bool is_other_quantity(const Reading *reading, const char *stated) {
    Dimension own = dimension_of(stated), expected = dimension_of(expected_unit(reading));
    return own != OF_OTHER && expected != OF_OTHER && own != expected;
}

bool units_convert(double *value, const char *from, const char *to) {
    if (unit_convert(value, from, to))
        return true;
    const Period *period = period_named(from);
    const Period *wanted = period && to ? period_of_rate(to, strcspn(to, "/")) : NULL;
    if (wanted) {
        *value = *value * wanted->seconds / period->seconds;
        return true;
    }
    bool from_rate = false, to_rate = false;
    const FileUnit *source = from ? find_unit(from, strcspn(from, "/"), &from_rate) : NULL;
    const FileUnit *target = to ? find_unit(to, strcspn(to, "/"), &to_rate) : NULL;
    if (!source || !target || from_rate != to_rate)
        return false;
    double converted = source == target ? *value : *value * source->in_base;
    if (!unit_convert(&converted, source->base, target->base))
        return false;
    *value = source == target ? converted : converted / target->in_base;
    return true;
}

/* Past the "± 0.1" of "1.2 ± 0.1 s". */
static const char *skip_margin(const char *text) {
    static const char *const signs[] = {"\u00B1", "+/-", "+-"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (!g_str_has_prefix(text, signs[i]))
            continue;
        text += strlen(signs[i]);
        text += strspn(text, " 0123456789.");
        /* That of "1.2 ± 5%" is the margin's own. */
        return *text == '%' ? "" : text;
    }
    return text;
}

const char *unit_after_number(const char *text) {
    text = skip_margin(text + strspn(text, " \t"));
    text += g_str_has_prefix(text, "\u00A0") ? 2 : 0;
    if (*text == '(' || *text == '[') {
        size_t inside = strcspn(++text, " )]\r\n");
        return text[inside] == ')' || text[inside] == ']' ? name_of(text, word_length(text)) : NULL;
    }
    size_t length = word_length(text);
    const char *after = text + length, *next = after + strspn(after, " \t");
    /* In "mean: 5 min: 3" and "5 min 3" the word is the next figure's label. */
    bool is_label = *next == ':' || *next == '=' || *after == '_' || g_ascii_isdigit(*after) ||
                    (word_is_among(text, length, " min h b ") && g_ascii_isdigit(*next));
    return length && !is_label ? name_of(text, length) : NULL;
}

static bool is_statistic(const Name *name, size_t index) {
    const char *word = name->words[index].text;
    return name_word_is(name, index,
                        " mean avg average median med min max value values samples data ") ||
           (g_ascii_tolower(word[0]) == 'p' && g_ascii_isdigit(word[1]));
}

bool name_is_statistic(const char *text) {
    Name name;
    name_split(&name, text);
    return name.count == 1 && is_statistic(&name, 0);
}

#define TIME_WORDS                                                                                 \
    " time times latency latencies duration elapsed wall runtime ttft tpot itl e2e e2el "

/* In "mean_tok_s" and "clips_sec" it may be a rate's. */
#define UNSURE_SECONDS "sec"

/* The "s" of "yolo_s" and of "tokens_s" is no second. */
static bool speaks_of_time(const Name *name) {
    for (size_t i = 0; i < name->count; i++)
        if (is_statistic(name, i) || name_word_is(name, i, TIME_WORDS "t total step "))
            return true;
    return false;
}

const char *unit_in_name(const char *text) {
    Name name;
    name_split(&name, text);
    for (size_t i = name.count; i-- > 0;) {
        NameWord word = name.words[i];
        int before = word.text > text ? word.text[-1] : '\0';
        bool in_brackets = before == '(' || before == '[';
        bool ends = i + 1 == name.count || is_statistic(&name, i + 1) ||
                    name_word_is(&name, i + 1, " per ") || word.text[word.length] == '/';
        const char *unit = name_of(word.text, word.length);
        const Period *period = find_period(word.text, word.length);
        if (period && i > 1 && name_word_is(&name, i - 1, " per ") &&
            !name_of(name.words[i - 2].text, name.words[i - 2].length))
            return period->name;
        if (!unit || before == '/' || (i > 0 && name_word_is(&name, i - 1, " per ")))
            continue;
        /* Neither "latency/min" nor "time_at_30_fps" is a rate. */
        if (period_named(unit) &&
            (name_word_is(&name, i, TIME_WORDS) ||
             (i > 0 && g_ascii_isdigit(*name.words[i - 1].text) && !in_brackets)))
            continue;
        if (unit_is_size(unit) && name_word_is(&name, i + 1, " per "))
            return NULL;
        if (in_brackets ? !name_word_is(&name, i, " min fraction ")
                        : ends && !name_word_is(&name, i, " min h b ps fraction ") &&
                              (!name_word_is(&name, i, " s ") || speaks_of_time(&name)))
            return !in_brackets && g_str_equal(unit, "s") ? UNSURE_SECONDS : unit;
    }
    return NULL;
}

const char *unit_in_row(const Reading *reading, const Node *row, const char *field) {
    const char *text = NULL;
    NODE_EACH_PAIR (pair, row) {
        const Node *key = pair->key;
        if (word_is_among(key->text, key->count, " unit units time_unit timeunit ") &&
            pair->value->kind == NODE_STRING)
            text = pair->value->text;
    }
    /* Google Benchmark's time_unit is not that of its counters. */
    if (!text || (node_find(row, "real_time") && !g_str_has_suffix(field, "_time")))
        return NULL;
    const char *unit = name_of(text, strcspn(text, "/"));
    /* It may be that of another field. */
    return is_other_quantity(reading, unit) ? NULL : unit;
}

/* Tools spell one rate in several ways, and so do authors. */
static bool is_same_rate(const char *stated, const char *wanted) {
    static const char *const inferences[] = {"qps",          "FPS",        "req/s",     "QPS",
                                             "fps",          "requests/s", "queries/s", "infer/s",
                                             "inferences/s", "frames/s",   "img/s",     "images/s",
                                             "1/s",          "samples/s",  NULL};
    static const char *const tokens[] = {"tok/s", "tokens/s", "token/s", "t/s", NULL};
    const char *const *family = g_strv_contains(tokens, stated) ? tokens : inferences;
    return g_strv_contains(family, stated) && (!wanted || g_strv_contains(family, wanted));
}

/* What 1 in `from` is in `to`, or 0 if they do not convert. */
static double factor_between(const char *from, const char *to) {
    double factor = 1;
    return units_convert(&factor, from, to) ? factor : 0;
}

static const char *in_words(Arena *arena, const char *unit) {
    if (g_str_equal(unit, "fraction"))
        return "fractions";
    return arena_printf(arena, "%s%s", period_named(unit) ? "a rate " : "in ", unit);
}

static void set_contradiction_aside(Reading *reading, const char *stated, Span span) {
    Arena *arena = reading->arena;
    if (!reading->set_aside)
        reading_set_aside(reading, span,
                          arena_printf(arena, "its numbers are %s, not in %s",
                                       in_words(arena, stated),
                                       text_excerpt(arena, reading->selector->unit)),
                          "\"unit\" says what the file's numbers are in: correct it, or remove it");
}

static void take_unit(Reading *reading, const char *unit) {
    const char *wanted = reading->selector->metric->unit;
    reading->unit = unit && wanted && !is_same_rate(unit, wanted) ? unit : NULL;
}

bool reading_set_unit(Reading *reading, const char *stated, Span span) {
    const char *written = reading->selector->unit, *wanted = reading->selector->metric->unit;
    if (reading_wants_text(reading))
        return true;
    if (stated && is_same_rate(stated, NULL))
        reading_check_direction(reading, BETTER_HIGHER);
    /* A rate may take any name but a time's or a size's: one query can be one "sample". */
    if (stated && written && factor_between(stated, written) != 1 &&
        (!is_same_rate(stated, NULL) || unit_is_time(written) || unit_is_size(written)))
        set_contradiction_aside(reading, stated, span);
    const char *unit = written ? written : stated;
    reading->file.last_unit = NULL;
    take_unit(reading, unit);
    if (!unit || is_same_rate(unit, wanted) || factor_between(unit, wanted) != 0 ||
        (!wanted && g_str_equal(unit, "fraction")))
        return true;
    if (wanted)
        return reading_fail(reading, CODE_BAD_UNIT, "%s does not convert to the metric's unit, %s",
                            text_excerpt(reading->arena, unit), wanted);
    return reading_fail(reading, CODE_BAD_UNIT, "its numbers are in %s, and the metric has no unit",
                        text_excerpt(reading->arena, unit));
}

/* Programs say MB for MiB so often that the author's word counts for more. */
static bool is_near_size(const char *stated, const char *other) {
    return unit_is_size(stated) && !strchr(stated, 'i') && unit_is_size(other) &&
           g_ascii_tolower(*stated) == g_ascii_tolower(*other);
}

/* The numbers stay as they are, so they can only be compared with others in the same unit. */
static void keep_unconverted(Reading *reading, const char *stated, Span span) {
    const char *first = reading->unconverted ? reading->unconverted : stated;
    if (!reading->unconverted)
        reading_work(reading, "unit", stated);
    reading->unconverted = first;
    if (!g_str_equal(first, stated) && !reading->set_aside)
        reading_set_aside(reading, span,
                          arena_printf(reading->arena,
                                       "its numbers are partly in %s and partly in %s", first,
                                       stated),
                          "give the metric a unit that both convert to");
}

void reading_see_unit(Reading *reading, const char *stated, Span span) {
    const char *written = reading->selector->unit, *expected = expected_unit(reading);
    if (stated && stated == reading->file.last_unit)
        return;
    reading->file.last_unit = stated;
    take_unit(reading, written);
    if (!stated || reading_wants_text(reading) || is_near_size(stated, expected) ||
        is_same_rate(stated, NULL))
        return;
    if (g_str_equal(stated, UNSURE_SECONDS) && dimension_of(expected) == OF_RATE)
        return;
    stated = g_str_equal(stated, UNSURE_SECONDS) ? "s" : stated;
    double factor = factor_between(stated, expected);
    if (is_other_quantity(reading, stated) && !reading->set_aside) {
        reading_set_aside(
            reading, span,
            arena_printf(reading->arena, "its numbers are %s, which does not convert to %s",
                         in_words(reading->arena, stated), text_excerpt(reading->arena, expected)),
            "select the figure that the metric means, or correct the metric's unit");
    } else if (factor == 0) {
        keep_unconverted(reading, stated, span);
    } else if (!written) {
        take_unit(reading, stated);
        reading->is_reinterpreted |= factor != 1;
    } else if (factor != 1) {
        set_contradiction_aside(reading, stated, span);
    }
}
