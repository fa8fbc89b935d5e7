/* Digests of ids and amounts, which do not see how a figure is written. */
#include "study/unit.h"
#include "upkeep/private.h"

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

DigestScale digest_scale(const Metric *metric) {
    const char *unit = metric->unit;
    const char *common = unit_is_time(unit) ? "s" : unit_is_size(unit) ? "B" : unit;
    DigestScale scale = {1, digest_text(0, common)};
    unit_convert(&scale.factor, unit, common);
    return scale;
}

Digest digest_interval(double centre, double low, double high, DigestScale scale) {
    Digest digest = digest_number(scale.unit, centre * scale.factor);
    return digest_number(digest_number(digest, low * scale.factor), high * scale.factor);
}

/* A min of 1.1 is one of 1.10x, but a tolerance of 1 is not one of 1%. */
Digest digest_threshold(Digest digest, const Threshold *threshold, const Rule *rule) {
    if (!rule || rule->type->of_gains)
        return digest_number(digest, threshold->amount);
    DigestScale scale = threshold->kind == AMOUNT_PLAIN ? digest_scale(rule->metric) : NO_SCALE;
    return digest_number(digest_mix(digest, threshold->kind + scale.unit),
                         threshold->amount * scale.factor);
}

Digest digest_value(const Value *value, DigestScale of_metric) {
    if (value->form == VALUE_TEXT)
        return digest_text(0, value->text);
    DigestScale scale = value->over ? NO_SCALE : of_metric;
    Digest digest = digest_interval(value->centre, value->low, value->high, scale);
    for (size_t i = 0; i < value->sample_count; i++)
        digest = digest_number(digest, value->samples[i] * scale.factor);
    for (size_t i = 0; value->examples && i < value->total; i++)
        digest = digest_number(digest, value->examples[i].score * scale.factor);
    digest = digest_mix(digest_mix(digest, value->total),
                        value->form == VALUE_BOUND ? 1U + value->is_below : 0);
    return digest_id(digest, NAMED(value->over));
}
