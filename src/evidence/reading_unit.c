/* From the unit of a file's numbers to the metric's. */
#include "base/text.h"
#include "evidence/reading.h"

/* Tools spell one rate in several ways, and so do authors. */
static bool is_same_rate(const char *stated, const char *wanted) {
    static const char *const inferences[] = {
        "qps",     "FPS",          "req/s",    "QPS",   "fps",      "requests/s", "queries/s",
        "infer/s", "inferences/s", "frames/s", "img/s", "images/s", "1/s",        NULL};
    static const char *const tokens[] = {"tok/s", "tokens/s", "token/s", "t/s", NULL};
    const char *const *family = g_strv_contains(tokens, stated) ? tokens : inferences;
    return g_strv_contains(family, stated) && (!wanted || g_strv_contains(family, wanted));
}

static bool converts(const Target *target, const char *from, const char *to) {
    double probe = 1;
    return target->convert(&probe, from, to);
}

static bool contradicts(const Target *target, const char *stated, const char *written) {
    double probe = 1;
    if (target->convert(&probe, stated, written))
        return probe != 1;
    /* A rate may take any name but a time's or a size's: one query can be one "sample". */
    return !is_same_rate(stated, NULL) || converts(target, written, "s") ||
           converts(target, written, "B");
}

bool reading_set_unit(Reading *reading, const char *stated) {
    const Target *target = &reading->selector->target;
    const char *written = reading->selector->unit;
    if (stated && written && contradicts(target, stated, written))
        return reading_fail(reading, "bad-unit", "its numbers are in %s, not in %s", stated,
                            text_excerpt(reading->arena, written));
    const char *unit = written ? written : stated;
    reading->unit = unit && is_same_rate(unit, target->unit) ? NULL : unit;
    if (!reading->unit || converts(target, unit, target->unit))
        return true;
    if (target->unit)
        return reading_fail(reading, "bad-unit", "%s does not convert to the metric's unit, %s",
                            text_excerpt(reading->arena, unit), target->unit);
    return reading_fail(reading, "bad-unit", "its numbers are in %s, and the metric has no unit",
                        text_excerpt(reading->arena, unit));
}
