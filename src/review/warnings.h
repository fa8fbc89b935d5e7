/* The warnings. Private to review/. */
#pragma once

#include "gate/judgement.h"

void warn_timing_contract(const Judgement *judgement, Findings *findings);
void warn_few_samples(const Judgement *judgement, Findings *findings);
void warn_thin_margin(const Judgement *judgement, Findings *findings);
void warn_wide_floor(const Judgement *judgement, Findings *findings);
void warn_needless_override(const Judgement *judgement, Findings *findings);
void warn_split_total(const Judgement *judgement, Findings *findings);
void warn_faster_alternative(const Judgement *judgement, Findings *findings);
void warn_recipe(const Judgement *judgement, Findings *findings);
void warn_doubts(const Judgement *judgement, Findings *findings);
void warn_implausible(const Judgement *judgement, Findings *findings);
void warn_few_examples(const Judgement *judgement, Findings *findings);
void warn_unused(const Judgement *judgement, Findings *findings);

/* Switches off what reading a file warned of, where no ship rests on that value. */
void drop_idle_warnings(const Judgement *judgement, Findings *findings);

/* Whether the metric is one of time or throughput, where "faster" has a meaning. */
static inline bool metric_is_timed(const Metric *metric) {
    return metric->is_speed && !metric_is_size(metric);
}
