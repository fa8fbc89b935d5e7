/* Reading one threshold, from a rule or from the policy. */
#include "study/load/loader.h"

#include "base/number.h"

static bool refuse(FigureFault *fault, const char *message, const char *help) {
    *fault = (FigureFault){CODE_BAD_THRESHOLD, message, help};
    return false;
}

/* What follows the leading number; NULL without one. */
static const char *written_unit(const char *text) {
    Number number;
    if (!number_scan(&number, text))
        return NULL;
    return text + number.length + strspn(text + number.length, " ");
}

static bool check_min(Arena *arena, const Threshold *min, bool has_times, FigureFault *fault) {
    if (min->kind != AMOUNT_PERCENT && (has_times ? min->amount > 0 : min->amount >= 1))
        return true;
    double meant = 1 + min->amount / (min->kind == AMOUNT_PERCENT ? 100 : 1);
    int decimals = MAX(2, min->decimals + (min->kind == AMOUNT_PERCENT ? 2 : 0));
    NumberText suggestion = number_fixed(min->amount > 0 ? meant : 1.1, decimals);
    return refuse(fault,
                  arena_printf(arena, "min is a gain, such as %sx, and \"%s\" is not one",
                               suggestion.text, text_excerpt(arena, min->text)),
                  "1.10x asks for 10% more speed; a gain below 1, which accepts a slower "
                  "candidate, needs its x");
}

static bool check_for_metric(Arena *arena, const Threshold *threshold, const Value *value,
                             const Metric *metric, FigureFault *fault) {
    if (threshold->kind == AMOUNT_FACTOR && isnan(metric->ideal))
        return refuse(fault,
                      arena_printf(arena,
                                   "the tolerance %s counts from the ideal, and \"%s\" states none",
                                   text_excerpt(arena, threshold->text), metric->name.id),
                      "give the metric its perfect value, such as ideal: 0");
    if (value->form == VALUE_CHECK && metric->better == BETTER_LOWER)
        return refuse(fault, "pass and fail need a metric with better: higher",
                      "pass is 1 and fail is 0");
    return true;
}

bool threshold_parse(Arena *arena, Threshold *threshold, ThresholdKey key, const char *text,
                     const Metric *metric, FigureFault *fault) {
    if (key == THRESHOLD_FROM || key == THRESHOLD_PROOF) {
        threshold->amount =
            !g_ascii_strcasecmp(text, key == THRESHOLD_FROM ? "baseline" : "interval");
        threshold->text = text;
        return true;
    }
    const char *written = written_unit(text), *unit = metric ? metric->unit : written;
    bool percent = key != THRESHOLD_LIMIT && g_strcmp0(written, "%") == 0;
    bool times = key != THRESHOLD_LIMIT && figure_is_times_sign(written);
    if (percent || times || key == THRESHOLD_MIN)
        unit = percent || times ? written : NULL;
    Figure figure;
    bool parsed = figure_parse(arena, &figure, text, unit, fault);
    if (!parsed && (strchr(text, ',') || (key != THRESHOLD_MIN && fault->code == CODE_BAD_UNIT)))
        return false;
    bool is_check = key == THRESHOLD_LIMIT && figure.value.form == VALUE_CHECK;
    if (!parsed || figure.is_gain || (figure.value.form != VALUE_NUMBER && !is_check) ||
        (times && figure.value.centre < 0)) {
        static const char *const examples[] = {"1.10x", "0.01, 1% or 2x", "0, 0.005 or pass", "2"};
        return refuse(fault,
                      arena_printf(arena, "\"%s\" is not a %s", text_excerpt(arena, text),
                                   key == THRESHOLD_MIN ? "gain" : threshold_key_name(key)),
                      arena_printf(arena, "write one figure, such as %s", examples[key]));
    }
    threshold->kind = percent                         ? AMOUNT_PERCENT
                      : times || key == THRESHOLD_MIN ? AMOUNT_FACTOR
                                                      : AMOUNT_PLAIN;
    threshold->amount = figure.value.centre;
    threshold->decimals = figure.value.decimals;
    threshold->is_check = is_check;
    threshold->text = text;
    if (key == THRESHOLD_MIN)
        return check_min(arena, threshold, times, fault);
    return !metric || check_for_metric(arena, threshold, &figure.value, metric, fault);
}
