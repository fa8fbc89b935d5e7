/* The way from the units that a file and a selector state to the metric's. */
#include "evidence/reading.h"

static const char *expected_unit(const Reading *reading) {
    const Selector *selector = reading->selector;
    return selector->unit ? selector->unit : selector->metric->unit;
}

static bool is_of_speed(const char *unit) {
    return unit_is_rate(unit) || unit_is_cost(unit);
}

/* A request may be a clip, but is no token, unless `unit` says so. */
static UnitScale scale_of(const Reading *reading, const char *stated) {
    const char *expected = expected_unit(reading), *period = unit_period(stated);
    bool may_be_anything = reading->selector->unit ||
                           (unit_counts_unknown(expected) && unit_scale(stated, "it/s").times > 0);
    return unit_scale(period && may_be_anything ? period : stated, expected);
}

/* A time where a rate is expected, and the like. */
static bool is_other_quantity(const Reading *reading, const char *stated) {
    return is_of_speed(stated) && is_of_speed(expected_unit(reading)) &&
           scale_of(reading, stated).times == 0;
}

const char *reading_unit_in_name(const Reading *reading, const char *name) {
    const char *unit = unit_in_name(name);
    /* "clips_sec" may be a rate. */
    bool is_unsure = g_strcmp0(unit, "s") == 0 && !strpbrk(name, "([");
    return is_unsure && unit_is_rate(expected_unit(reading)) ? NULL : unit;
}

const char *reading_unit_in_field(const Reading *reading, const Node *field) {
    const char *unit = node_is(field, NODE_STRING) ? unit_after_number(field->text) : NULL;
    /* It may be that of another field. */
    return unit && unit != reading->file.stated_unit && is_other_quantity(reading, unit) &&
                   !(unit_period(unit) && unit_period(expected_unit(reading)))
               ? NULL
               : unit;
}

/* That of "Request Latency (ms)", and not that of "A100 (80 GB)". */
static const char *unit_in_label(const Reading *reading, const Node *label) {
    Name name;
    name_split(&name, label->kind == NODE_STRING ? label->text : "");
    bool is_amount = name.count < 2 || g_ascii_isdigit(*name.words[name.count - 2].text);
    return is_amount ? NULL : reading_unit_in_name(reading, label->text);
}

static bool refuse_unit(Reading *reading, const char *unit) {
    const char *wanted = reading->selector->metric->unit;
    unit = text_excerpt(reading->arena, unit);
    if (wanted)
        return reading_fail(reading, CODE_BAD_UNIT, (Span){0},
                            "%s does not convert to the metric's unit, %s", unit, wanted);
    return reading_fail(reading, CODE_BAD_UNIT, (Span){0},
                        "its numbers are in %s, and the metric has no unit", unit);
}

bool reading_refuse_fractions(Reading *reading, Span span) {
    reading_fail(reading, CODE_BAD_UNIT, span,
                 "its scores look like fractions, and the metric is in %%");
    return reading_help(reading, "add unit: fraction; or unit: \"%\" if they are percentages");
}

/* A metric without a unit may hold these as they are. */
static bool needs_no_unit(const Reading *reading, const char *unit) {
    return !reading->selector->metric->unit && (g_str_equal(unit, "fraction") || unit_period(unit));
}

bool reading_start_units(Reading *reading) {
    const char *written = reading->selector->unit;
    bool converts = written && !needs_no_unit(reading, written);
    reading->scale = reading->written_scale =
        converts ? unit_scale(written, reading->selector->metric->unit) : (UnitScale){1, 1};
    NODE_EACH_PAIR (pair, reading->selector->where)
        if (!reading->picked_unit)
            reading->picked_unit = unit_in_label(reading, pair->value);
    return reading->scale.times > 0 || refuse_unit(reading, written);
}

/* Programs say MB for MiB so often that the author's word counts for more. */
static bool is_near_size(const char *stated, const char *other) {
    return unit_is_size(stated) && !strchr(stated, 'i') && unit_is_size(other) &&
           g_ascii_tolower(*stated) == g_ascii_tolower(*other);
}

/* The numbers stay as they are, so they can only be compared with others in the same unit. */
static void keep_unconverted(Reading *reading, const char *stated, Span span) {
    if (!reading->unconverted)
        reading_work(reading, "unit", reading->unconverted = stated);
    if (!g_str_equal(reading->unconverted, stated))
        reading_set_aside(reading, span, "give the metric a unit that both convert to",
                          "its numbers are partly in %s and partly in %s", reading->unconverted,
                          stated);
}

bool reading_use_unit(Reading *reading, const char *stated, bool is_sure, Span span) {
    const char *written = reading->selector->unit, *expected = expected_unit(reading);
    if (stated == reading->file.stated_unit || reading_wants_text(reading))
        return true;
    reading->file.stated_unit = stated;
    reading->scale = reading->written_scale;
    if (is_sure && unit_period(stated))
        reading_check_direction(reading, BETTER_HIGHER);
    if (!stated || (!is_sure && is_near_size(stated, expected)) ||
        (is_sure && written && unit_period(stated) && !is_of_speed(written)) ||
        (!written && needs_no_unit(reading, stated) &&
         (reading->file.tool || !unit_period(stated))))
        return true;
    UnitScale scale = scale_of(reading, stated);
    const char *named = g_str_equal(stated, "fraction") ? "fractions"
                        : *stated == '/'                ? "a rate"
                                         : arena_printf(reading->arena, "in %s", stated);
    if (scale.times > 0 && !written) {
        reading->scale = scale;
        reading->is_mended |= !is_sure && scale.times != scale.over;
    } else if (written && (scale.times != scale.over || (is_sure && scale.times == 0))) {
        reading_set_aside(
            reading, span, "\"unit\" says what the file's numbers are in: correct it, or remove it",
            "its numbers are %s, not in %s", named, text_excerpt(reading->arena, written));
    } else if (scale.times == 0 && is_sure) {
        return refuse_unit(reading, stated);
    } else if (is_other_quantity(reading, stated)) {
        reading_set_aside(reading, span,
                          "select the figure that the metric means, or correct the metric's unit",
                          "its numbers are %s, which does not convert to %s", named,
                          text_excerpt(reading->arena, expected));
    } else if (scale.times == 0) {
        keep_unconverted(reading, stated, span);
    }
    return true;
}
