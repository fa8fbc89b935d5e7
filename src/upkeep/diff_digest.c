/* Digests of ids and amounts, which do not see how a figure is written. */
#include "study/unit.h"
#include "upkeep/diff_private.h"

#include <math.h>

/* The last step of SplitMix64. */
Digest digest_mix(Digest digest, guint64 more) {
    digest = (digest ^ more) + 0x9E3779B97F4A7C15;
    digest = (digest ^ digest >> 30) * 0xBF58476D1CE4E5B9;
    digest = (digest ^ digest >> 27) * 0x94D049BB133111EB;
    return digest ^ digest >> 31;
}

Digest digest_text(Digest digest, const char *text) {
    for (; text && *text; text++)
        digest = digest_mix(digest, (guchar)*text);
    return digest_mix(digest, 0);
}

Digest digest_id(Digest digest, const Named *named) {
    return digest_text(digest, named ? named->id : NULL);
}

/* It rounds to 32 bits, since a change of unit disturbs the last few. */
static Digest digest_number(Digest digest, double number) {
    if (!isfinite(number))
        return digest_text(digest, isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
    int exponent;
    double fraction = frexp(number, &exponent);
    double rounded = fraction == 0 ? 0 : ldexp(round(ldexp(fraction, 32)), exponent - 32);
    guint64 bits;
    memcpy(&bits, &rounded, sizeof bits);
    return digest_mix(digest, bits);
}

/* An amount in the metric's unit; or with no metric, a gain or a count. */
static Digest digest_amount(Digest digest, double amount, const Metric *metric) {
    const char *unit = metric ? metric->unit : NULL;
    const char *common = unit_is_time(unit) ? "s" : unit_is_size(unit) ? "B" : unit;
    unit_convert(&amount, unit, common);
    return digest_number(digest_text(digest, common), amount);
}

Digest digest_interval(double centre, double low, double high, const Metric *metric) {
    return digest_amount(digest_amount(digest_amount(0, centre, metric), low, metric), high,
                         metric);
}

/* A min of 1.1 is one of 1.10x, but a tolerance of 1 is not one of 1%. */
Digest digest_threshold(Digest digest, const Threshold *threshold, const Rule *rule) {
    if (!rule || rule->type->of_gains)
        return digest_number(digest, threshold->amount);
    return digest_amount(digest_mix(digest, threshold->kind), threshold->amount,
                         threshold->kind == AMOUNT_PLAIN ? rule->metric : NULL);
}

Digest digest_value(const Measurement *measurement) {
    const Value *value = &measurement->value;
    if (value->form == VALUE_TEXT)
        return digest_text(0, value->text);
    const Metric *scale = value->over ? NULL : measurement->metric;
    Digest digest = digest_interval(value->centre, value->low, value->high, scale);
    for (size_t i = 0; i < value->sample_count; i++)
        digest = digest_amount(digest, value->samples[i], scale);
    for (size_t i = 0; value->examples && i < value->total; i++)
        digest = digest_amount(digest, value->examples[i].score, scale);
    digest = digest_mix(digest_mix(digest, value->total),
                        value->form == VALUE_BOUND ? 1U + value->is_below : 0);
    return digest_id(digest, NAMED(value->over));
}
