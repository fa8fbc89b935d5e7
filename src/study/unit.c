/* The table of units, and how they are written beside numbers and in names. */
#include "study/unit.h"

#include "base/text.h"
#include "study/name.h"

#include <string.h>

typedef enum { OF_TIME, OF_SHARE, OF_FLOPS, OF_SIZE, OF_TOKENS, OF_ITEMS, OF_ANYTHING } Measure;
typedef enum { PER_NOTHING, PER_SECOND, PER_MINUTE, PER_HOUR, PERIOD_COUNT } Period;

typedef struct {
    const char *names[PERIOD_COUNT];
    Measure measure; /* from OF_SIZE on it has rates, and from OF_TOKENS on nothing else */
    double scale;
    const char *spellings; /* others, in any letter case */
} UnitWord;

#define WITH_RATES(name)                                                                           \
    { name, name "/s", name "/min", name "/h" }

static const UnitWord WORDS[] = {
    {{"ms"}, OF_TIME, 1e9, " ms msec msecs millis millisecond milliseconds "},
    {{"s"}, OF_TIME, 1e12, " sec secs second seconds "},
    {{"us"}, OF_TIME, 1e6, " us \u00B5s \u03BCs usec usecs micros microsecond microseconds "},
    {{"ns"}, OF_TIME, 1e3, " ns nsec nsecs nanos nanosecond nanoseconds "},
    {{"ps"}, OF_TIME, 1, ""},
    {{"min"}, OF_TIME, 60e12, " mins minute minutes "},
    {{"h"}, OF_TIME, 3600e12, " hour hours "},
    {{"%"}, OF_SHARE, 1, " percent pct "},
    {{"fraction"}, OF_SHARE, 100, ""},
    {{"GFLOPS"}, OF_FLOPS, 1, " gflops gflop "},
    {{"TFLOPS"}, OF_FLOPS, 1e3, " tflops tflop "},
    {WITH_RATES("B"), OF_SIZE, 1, " byte bytes "},
    {WITH_RATES("kB"), OF_SIZE, 1e3, " kb kbytes "},
    {WITH_RATES("MB"), OF_SIZE, 1e6, " mb mbytes "},
    {WITH_RATES("GB"), OF_SIZE, 1e9, " gb gbytes "},
    {WITH_RATES("TB"), OF_SIZE, 1e12, " tb "},
    {WITH_RATES("KiB"), OF_SIZE, 0x1p10, " kib "},
    {WITH_RATES("MiB"), OF_SIZE, 0x1p20, " mib "},
    {WITH_RATES("GiB"), OF_SIZE, 0x1p30, " gib "},
    {WITH_RATES("tok"), OF_TOKENS, 1, " t tok toks token tokens "},
    {WITH_RATES("req"), OF_ITEMS, 1,
     " req reqs request requests query queries infer inference inferences "},
    {WITH_RATES("img"), OF_ITEMS, 1, " img imgs image images frame frames "},
    {WITH_RATES("samples"), OF_ITEMS, 1, " sample samples "},
    {WITH_RATES("it"), OF_ITEMS, 1, " it iter item items "},
    {WITH_RATES(""), OF_ANYTHING, 1, " 1 "},
};

static const UnitWord *const ANYTHING = &WORDS[G_N_ELEMENTS(WORDS) - 1];

static const struct {
    const char *spellings;
    double seconds;
} PERIODS[] = {{"", 1}, {" s sec second ", 1}, {" min minute ", 60}, {" h hr hour ", 3600}};

typedef struct {
    const UnitWord *word; /* NULL if it is unknown */
    Period period;
} Unit;

static size_t word_length(const char *text) {
    size_t length = (*text & 0x80) && (!strncmp(text, "\u00B5", 2) || !strncmp(text, "\u03BC", 2));
    for (length *= 2; g_ascii_isalpha(text[length]);)
        length++;
    return length ? length : *text == '%';
}

static const UnitWord *find_word(const char *text, size_t length) {
    for (const UnitWord *word = WORDS; word <= ANYTHING; word++)
        if (strncmp(word->names[0], text, length) == 0 && !word->names[0][length])
            return word;
    /* "Mb" is megabits. */
    if (length == 2 && g_ascii_isupper(text[0]) && text[1] == 'b')
        return NULL;
    for (const UnitWord *word = WORDS; word <= ANYTHING; word++)
        if (word_is_among(text, length, word->spellings))
            return word;
    return NULL;
}

static Period find_period(const char *text, size_t length) {
    for (Period period = PER_SECOND; period < PERIOD_COUNT; period++)
        if (word_is_among(text, length, PERIODS[period].spellings))
            return period;
    return PER_NOTHING;
}

/* The unit whose first word has that length. "ms/token" is a time, and "tokens" is no unit. */
static Unit unit_at(const char *text, size_t length) {
    const UnitWord *word = find_word(text, length);
    if (word && word->measure < OF_SIZE)
        return (Unit){word, PER_NOTHING};
    const char *per = text[length] == '/' ? text + length + 1 : "";
    Period period = find_period(per, word_length(per));
    if (period || (word && word->measure == OF_SIZE))
        return (Unit){word, period};
    if (word_is_among(text, length, " qps rps "))
        return (Unit){find_word("req", 3), PER_SECOND};
    if (word_is_among(text, length, " fps ips "))
        return (Unit){find_word("img", 3), PER_SECOND};
    return word_is_among(text, length, " tps hz ") ? (Unit){ANYTHING, PER_SECOND} : (Unit){0};
}

/* In "output tok/s" the last word counts. */
static Unit unit_named(const char *name) {
    size_t end = name ? strcspn(name, "/") : 0, start = end;
    if (!name)
        return (Unit){0};
    while (name[end] && start > 0 && name[start - 1] != ' ')
        start--;
    Unit last = unit_at(name + start, end - start);
    return last.period ? last : unit_at(name, end);
}

UnitScale unit_scale(const char *from, const char *to) {
    if (g_strcmp0(from, to) == 0)
        return (UnitScale){1, 1};
    Unit source = unit_named(from), target = unit_named(to);
    bool is_any = (source.word == ANYTHING && unit_period(to)) ||
                  (target.word == ANYTHING && unit_period(from));
    if (!is_any && (!source.word || !target.word || source.word->measure != target.word->measure ||
                    !source.period != !target.period))
        return (UnitScale){0};
    double times = (is_any ? 1 : source.word->scale) * PERIODS[target.period].seconds;
    double over = (is_any ? 1 : target.word->scale) * PERIODS[source.period].seconds;
    return times < over ? (UnitScale){1, over / times} : (UnitScale){times / over, 1};
}

bool unit_convert(double *value, const char *from, const char *to) {
    UnitScale scale = unit_scale(from, to);
    if (scale.times > 0)
        *value = *value * scale.times / scale.over;
    return scale.times > 0;
}

static bool is_plainly(const char *name, Measure measure) {
    const UnitWord *word = unit_named(name).word;
    return word && word->measure == measure && !strchr(name, '/');
}

bool unit_is_size(const char *unit) {
    return is_plainly(unit, OF_SIZE);
}

bool unit_is_time(const char *unit) {
    return is_plainly(unit, OF_TIME);
}

bool unit_is_rate(const char *unit) {
    Unit named = unit_named(unit);
    return named.period != PER_NOTHING || (named.word && named.word->measure == OF_FLOPS);
}

bool unit_is_cost(const char *name) {
    Unit unit = unit_named(name);
    return unit.word && !unit.period &&
           (unit.word->measure == OF_TIME || unit.word->measure == OF_SIZE);
}

const char *unit_period(const char *name) {
    Unit unit = unit_named(name);
    bool is_of_things = unit.period && (!unit.word || unit.word->measure != OF_SIZE);
    return is_of_things ? ANYTHING->names[unit.period] : NULL;
}

bool unit_counts_unknown(const char *name) {
    Unit unit = unit_named(name);
    return unit.period && !unit.word;
}

/* "clips/s" is taken for items. */
static const char *usual_name(const char *text, size_t length) {
    Unit unit = length ? unit_at(text, length) : (Unit){0};
    if (!unit.word && unit.period)
        unit.word = find_word("it", 2);
    return unit.word ? unit.word->names[unit.period] : NULL;
}

const char *unit_past_margin(const char *text) {
    static const char *const signs[] = {"\u00B1", "+/-", "+-"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (*text != *signs[i] || !g_str_has_prefix(text, signs[i]))
            continue;
        text += strlen(signs[i]);
        text += strspn(text, " 0123456789.");
        /* That of "1.2 ± 5%" is the margin's own. */
        return *text == '%' ? "" : text;
    }
    return text;
}

const char *unit_after_number(const char *text) {
    text = unit_past_margin(text + strspn(text, " \t"));
    text += strncmp(text, "\u00A0", 2) == 0 ? 2 : 0;
    if (*text == '(' || *text == '[') {
        size_t inside = strcspn(++text, " )]\r\n");
        return text[inside] == ')' || text[inside] == ']' ? usual_name(text, word_length(text))
                                                          : NULL;
    }
    size_t length = word_length(text);
    const char *after = text + length, *next = after + strspn(after, " \t");
    /* In "mean: 5 min: 3" and "5 min 3" the word is the next figure's label. */
    bool is_label = *next == ':' || *next == '=' || *after == '_' || g_ascii_isdigit(*after) ||
                    (g_ascii_isdigit(*next) && word_is_among(text, length, " min h b "));
    return is_label ? NULL : usual_name(text, length);
}

#define TIME_WORDS                                                                                 \
    " time times latency latencies duration elapsed wall runtime ttft tpot itl e2e e2el "

/* The "s" of "yolo_s" is no second. */
static bool speaks_of_time(const Name *name) {
    for (size_t i = 0; i < name->count; i++)
        if (name_word_is_statistic(name, i) || name_word_is(name, i, TIME_WORDS "t total step "))
            return true;
    return false;
}

/* The rate that ends with the word at `last`, as in "bytes_per_second" and "mean_tok_s". */
static const char *rate_in_words(const Name *name, size_t last) {
    Period period = find_period(name->words[last].text, name->words[last].length);
    if (period == PER_SECOND && name_word_is(name, last - 1, " tok toks tokens ") &&
        !name_word_is(name, last - 2, " per first "))
        return "tok/s";
    if (!period || last < 2 || !name_word_is(name, last - 1, " per "))
        return NULL;
    const UnitWord *word = find_word(name->words[last - 2].text, name->words[last - 2].length);
    return (word ? word : ANYTHING)->names[period];
}

const char *unit_in_name(const char *text) {
    Name name;
    name_split(&name, text);
    for (size_t i = name.count; i-- > 0;) {
        NameWord word = name.words[i];
        int before = word.text > text ? word.text[-1] : '\0';
        bool in_brackets = before == '(' || before == '[';
        bool ends = i + 1 == name.count || name_word_is_statistic(&name, i + 1) ||
                    name_word_is(&name, i + 1, " per ") || word.text[word.length] == '/';
        const char *unit = usual_name(word.text, word.length), *rate = rate_in_words(&name, i);
        if (rate)
            return rate;
        if (!unit || before == '/' || name_word_is(&name, i - 1, " per "))
            continue;
        /* Neither "latency/min" nor "time_at_30_fps" is a rate. */
        if (unit_period(unit) && (name_word_is(&name, i, TIME_WORDS) ||
                                  (i > 0 && g_ascii_isdigit(*name.words[i - 1].text) &&
                                   !in_brackets && word.text[word.length] != '/')))
            continue;
        if (unit_is_size(unit) && name_word_is(&name, i + 1, " per "))
            return NULL;
        if (in_brackets ? !name_word_is(&name, i, " min fraction ")
                        : ends && !name_word_is(&name, i, " min h b ps fraction ") &&
                              (!name_word_is(&name, i, " s ") || speaks_of_time(&name)))
            return unit;
    }
    return NULL;
}
