/* A sentence for each kind of remark. A word in braces stands for a figure or a name. */
#include "report/wording/remarks.h"

#include "report/wording/wording.h"

#include <math.h>

static const char *const sentences[DETAIL_COUNT][2] = {
    [DETAIL_CRASH] = {"it failed{places}: {text}"},
    [DETAIL_NOT_FINITE] = {"{metric} is not finite{places}"},
    [DETAIL_FAILED_CHECK] = {"{metric} fails{places}"},
    [DETAIL_BEYOND_LIMIT] =
        {"{metric} is {value}{where}, beyond the policy's limit of {threshold}"},
    [DETAIL_FAILED_CELL] = {"{result}{where}, and needs {bound}"},

    [DETAIL_NO_RULE] = {"{subject} was not checked: no {kind} rule is written or waived",
                        "add a {kind} rule and its rows, or waive {kind} with a reason"},
    [DETAIL_ALL_WAIVED] = {"every kind of rule is waived, so nothing is checked", "add a rule"},
    [DETAIL_NO_WORKLOAD] = {"no rule has a value{places}",
                            "measure that workload, or give it \"gate: false\" and a note"},
    [DETAIL_NO_DEVICE] = {"the policy requires {text}, and no gated hardware is one",
                          "declare that device, and measure on it"},
    [DETAIL_NOT_ON_DEVICE] = {"the policy requires {text}, and it has no result on one",
                              "measure it there"},
    [DETAIL_BOTH_CRASHED] =
        {"both it and {partner} failed{places}",
         "mend the run, or give that hardware or workload \"gate: false\" and a note"},
    [DETAIL_CRASH_SET_ASIDE] = {"a run that failed{places} is set aside: {text}",
                                "measure it again, and retire the old run"},
    [DETAIL_SET_ASIDE] = {"{metric}{places} is set aside: {text}",
                          "mend, delete or retire the value"},
    [DETAIL_MAYBE_BEYOND_LIMIT] =
        {"{metric} may be beyond the policy's limit of {threshold}{places}",
         "give a figure that lies wholly within it"},
    [DETAIL_UNSUITED_LIMIT] =
        {"{metric} has a unit that does not suit the policy's limit of {threshold}",
         "give both the same unit"},

    [DETAIL_WORSE] = {"{metric} {change}{where}, and no rule compares it with {partner}",
                      "add a rule on {id} against {partner_id}"},
    [DETAIL_WORSE_TASK] = {"{text} {change}{where}; both files hold that task, and no row reads it",
                           "add rows and a rule for that task"},
    [DETAIL_UNJUDGED_CHECK] = {"{metric} fails{places}, and no rule reads it",
                               "add a quality rule on {id}"},
    [DETAIL_UNSTEADY] = {"{metric} differs between builds{places}, and no rule reads it"},
    [DETAIL_INCOMPARABLE] = {"{metric} cannot be compared with {partner}, and no rule reads it"},

    [DETAIL_PARTNER_UNSHIPPED] = {"it is compared with {partner}, which does not pass the rules",
                                  "compare it with the baseline, or settle {partner} first"},
    [DETAIL_PARTNER_ELSEWHERE] =
        {"it is compared with {partner}{places}, where {partner} is not judged",
         "compare it with the baseline there, or give it the same scope"},
    [DETAIL_CIRCLE] = {"it is compared with {partner}, and those comparisons go round in a circle",
                       "compare one of them with the baseline"},
    [DETAIL_FAILS_BASELINE] =
        {"it passes against {partner}, but against the baseline {result}{where}, and needs {bound}",
         "remove \"against\", or make {partner_id} the baseline"},
    [DETAIL_OTHER_PARTNER] = {"it is compared with {partner}, and not with the baseline"},
    [DETAIL_WIDE_FLOOR] = {"{result}{where}, and passes only since {partner} once had {other}; "
                           "against the best accepted value, {value}, it needs {bound}",
                           "measure that build again, or make its variant a reference"},
    [DETAIL_BROKEN_BASELINE] =
        {"{metric} of {partner} is {other}{where}, and matching a broken run proves nothing",
         "mend that run, and measure it again"},
    [DETAIL_NO_FLOOR] =
        {"{result}{where}, where it has no floor; by the floor on other hardware it needs {bound}",
         "measure the baseline there too"},
    [DETAIL_NO_ORIGIN] = {"{metric} may be as bad as {bound}: its loss should count from "
                          "{partner}, which has no value",
                          "measure {metric} of {partner} too"},

    [DETAIL_OWN_THRESHOLD] = {"{result}{where}, and passes only by the rule's own {setting}; "
                              "without that it needs {bound}",
                              "remove it from the rule, or give the rule a \"reason\""},
    [DETAIL_OWN_LIMIT] = {"{result}{where}, and passes only by the rule's limit of {threshold}; "
                          "the usual tolerance would need {bound}",
                          "add a tolerance to the rule, or give it a \"reason\""},
    [DETAIL_HIDDEN_BY_MEAN] = {"{metric} {change}{where}, which its mean over the workloads hides",
                               "give that workload a rule of its own"},
    [DETAIL_WORST_IN_MEAN] =
        {"{metric} is judged by its mean over the workloads, and is worst{where}"},
    [DETAIL_NO_FORMAT] =
        {"it states no number format, so the policy's thresholds for formats cannot apply",
         "give its recipe \"weights: {format: ...}\""},

    [DETAIL_NO_GAIN] =
        {"no time, rate or size surely gains 1.03x over {partner}: the best is sure of {gain}",
         "measure what it does gain, such as its size"},
    [DETAIL_FASTER] = {"{partner} is faster everywhere, by {gain} or more",
                       "ship {partner} instead, or add a rule on the size that it saves"},
    [DETAIL_FASTER_SOMEWHERE] = {"{partner} is faster{places}, by {gain} or more"},
    [DETAIL_UNSYNCHRONIZED] =
        {"the clock stopped before the work{places} had finished, so the times may be those of "
         "launching it",
         "synchronize before the clock stops, or time with the device's events"},
    [DETAIL_THIN_MARGIN] = {"{result}{where}, within 3% of the {bound} that it needs, and one run "
                            "a side says nothing of noise",
                            "give the times of 6 or more separate runs as samples"},
    [DETAIL_FEW_SAMPLES] =
        {"{result}{where}, but {number} samples a side leave room for under {bound}",
         "take 6 or more samples a side"},
    [DETAIL_STALLS] = {"{result}{where} by its median, but {gain} by its mean: some runs stall",
                       "find out what slows those runs, and measure again"},
    [DETAIL_FEW_EXAMPLES] = {"{metric} passes{where}, but on so few examples it may be as bad as "
                             "{value}, which is over 3 times the tolerance away",
                             "{more_examples}"},
    [DETAIL_NO_SAMPLE_SIZE] =
        {"no sample size is stated for {metric}, so the figures are taken at their word"},

    [DETAIL_ODD_DIRECTION] = {"{metric} says that {better} is better, which is the unusual way "
                              "round and lets a worse candidate pass",
                              "check its \"better\" and its unit"},
    [DETAIL_ONLY_FRACTIONS] = {"{metric} is in %, but none of its figures is above 1",
                               "if 0.74 means 74%, write 74, or read it with \"unit: fraction\"; "
                               "if it means 0.74%, write the % sign"},
    [DETAIL_TOO_GOOD] =
        {"{metric} is {number} times as good as that of {partner}{where}",
         "check that both are in one unit and did the same work, and that \"better\" is right"},
    [DETAIL_ODD_SCALE] =
        {"{metric} is {value}{where}, and a threshold of {threshold} lets nearly any value pass",
         "write it in the metric's own scale: 0.01 for one point of a fraction, and 90 for 90%"},
    [DETAIL_LIMIT_ON_SHARE] = {"{metric} is {value}{where}, which is read as a share, so a limit "
                               "of {threshold} can never fail",
                               "for {threshold} of them, write limit: {share}"},

    [DETAIL_OF_VALUE] = {"{metric} of {partner}{where}: {text}", "{help}"},
    [DETAIL_OF_ROW] = {"{text}", "{help}"},
    [DETAIL_UNLIKE_SETUP] =
        {"{metric}{where} was run with other settings than for {partner}: {settings}",
         "run both with the same settings"},
    [DETAIL_RETIRED_FAILS] =
        {"with the retired rows of the same software and commands it would not ship: {cause}",
         "say what has changed since, as measuring until it passes is no proof"},
    [DETAIL_RETIRED] =
        {"retired jobs no longer count ({number} in all), and {other} of their runs failed"},

    [DETAIL_KIND_UNCHECKED] = {"{subject} was not checked{places}"},
    [DETAIL_METRIC_UNCHECKED] = {"{metric} was not checked{places}"},
    [DETAIL_POOLED] = {"one figure of {metric} stands for {pool}"},
    [DETAIL_LONE_FLOOR] = {"{metric} is compared with {partner} alone{places}"},
    [DETAIL_NO_DEVICE_NAMED] = {"the record names no device for {metric}"},
    [DETAIL_OWN_SCOPE] = {"the decision leaves out {labels}"},

    [DETAIL_DECIDED] = {"it is decided {outcome}, but the rules say {verdict}",
                        "{settle}write decision: {verdict}, or give the reason in \"override\""},
    [DETAIL_CHOSEN] = {"it is chosen, but its outcome is {outcome}",
                       "{settle}choose a candidate that passes, or give this one an \"override\" "
                       "with the reason"},
    [DETAIL_WAIVED] = {"the {kind} rule is waived"},
    [DETAIL_DEPARTURE] = {"{rule} sets {setting} in place of {usual}",
                          "remove it, or give the rule a \"reason\""},
    [DETAIL_ANY_CELL] = {"{rule} needs a pass on only one device and workload"},
    [DETAIL_NARROWED] = {"{rule} leaves out {labels}"},
    [DETAIL_UNGATED] = {"the figures for {labels} decide nothing"},
    [DETAIL_EARLIER_POLICY] = {"it is judged by the policy for records dated before {text}"},
    [DETAIL_NEEDLESS_WAIVER] =
        {"there is no doubt {text} to waive",
         "remove the waiver, or it would excuse the next such doubt unseen{doubts}"},
};

typedef struct {
    Arena *arena;
    const Judgement *judgement;
    const Remark *remark;
} Speech;

static const char *labels(Speech speech) {
    Words names = {.arena = speech.arena};
    EACH (place, speech.remark->places) {
        const char *label = cell_label(speech.arena, *place);
        words_add(&names, label ? label : "no stated hardware");
    }
    return reason_list(&names, speech.remark->count, " and ");
}

static const char *places(Speech speech) {
    const Remark *remark = speech.remark;
    if (remark->count <= 1)
        return cell_phrase(speech.arena, remark->cell);
    return arena_concat(speech.arena, remark->places.items->hardware ? " on " : " for ",
                        labels(speech), NULL);
}

/* Of the figures that are shown. A study with one device need not name it. */
static const char *where(Speech speech) {
    const Remark *remark = speech.remark;
    Cell cell = {speech.judgement->study->hardware.count > 1 ? remark->cell.hardware : NULL,
                 remark->cell.workload};
    const char *phrase = cell_phrase(speech.arena, cell);
    bool has_more = remark->count > 1 && remark->detail != DETAIL_WORST_IN_MEAN;
    return has_more ? arena_printf(speech.arena, "%s (and %zu more)", phrase, remark->count - 1)
                    : phrase;
}

/* `number` is the measurement's own figure, or is worked out and must look unlike `beside`. */
static const char *figure(Speech speech, const Measurement *of, double number, double beside) {
    Arena *arena = speech.arena;
    if (of && (of->value.over || (of->value.form == VALUE_COUNT && of->value.text)))
        return of->value.text;
    if (!isfinite(number))
        return NOT_FINITE;
    const char *text = of && number == of->value.centre
                           ? figure_beside(arena, of, number, beside)
                           : figure_rounded(arena, number, 3, beside, NAN);
    return speech.remark->metric ? figure_with_unit(arena, speech.remark->metric, text) : text;
}

static const char *value(Speech speech) {
    const Remark *remark = speech.remark;
    return figure(speech, remark->own, remark->value,
                  remark->threshold ? remark->threshold->amount : NAN);
}

static const char *other(Speech speech) {
    return figure(speech, speech.remark->other, speech.remark->other_value, speech.remark->value);
}

static const char *gain(Speech speech) {
    return figure_gain(speech.arena, speech.remark->value,
                       speech.remark->code == CODE_NO_GAIN ? 1.03 : 1);
}

static const char *change(Speech speech) {
    const Remark *remark = speech.remark;
    if (remark->metric && remark->metric->is_speed && !remark->other)
        return arena_concat(speech.arena, "is worse, at ", gain(speech), NULL);
    return arena_printf(speech.arena, "%s from %s to %s",
                        remark->value > remark->other_value ? "rises" : "falls", other(speech),
                        figure(speech, remark->own, remark->value, remark->other_value));
}

static const char *result(Speech speech) {
    const Remark *remark = speech.remark;
    const RuleType *type = remark->rule->type;
    CellFigures shown = figure_cell(speech.arena, remark->judged, remark->result);
    const char *text = shown.value ? shown.value : shown.instead ? shown.instead : NOT_FINITE;
    /* A loss is no gain, and nor is "18% less". */
    if (type->of_gains && shown.ends.low_text &&
        (shown.ends.low < 1 || figure_is_saving(remark->metric)))
        return figure_gain_clause(speech.arena, remark->metric, shown.ends.low, text,
                                  remark->judged->against);
    return arena_concat(speech.arena, remark->metric->name.label,
                        type->across_builds ? " differs between builds by "
                        : type->of_gains    ? " gains "
                                            : " is ",
                        text, NULL);
}

static const char *bound(Speech speech) {
    const Remark *remark = speech.remark;
    const Thresholds *thresholds = remark->judged->thresholds;
    if (remark->result->reason == REASON_SINGLE_NUMBER)
        return "an interval";
    if (remark->rule->type->across_builds && remark->result->reason == REASON_NOT_MEASURED)
        return arena_concat(speech.arena, thresholds->builds.text, " builds", NULL);
    const char *text = figure_cell(speech.arena, remark->judged, remark->result).bound;
    return text ? text : "to be the same";
}

static const char *usual(Speech speech) {
    const Threshold *threshold = &speech.remark->departure->usual;
    return arena_concat(
        speech.arena, threshold->origin == FROM_POLICY ? "the policy's " : "the default ",
        threshold->text, threshold->format ? " for " : NULL, threshold->format, NULL);
}

static const char *rule(Speech speech) {
    const Rule *written = speech.remark->rule;
    return arena_printf(speech.arena, "the %s rule on %s%s", written->type->name,
                        written->metric->name.label,
                        reason_labels(speech.arena, " for ", written->variants));
}

static const char *settings(Speech speech) {
    Words all = {.arena = speech.arena};
    EACH (own, speech.remark->own->value.file->setup) {
        const WorkFact *twin = setting_that_differs(speech.remark->other->value.file, own);
        if (twin)
            words_add(&all, arena_printf(speech.arena, "%s is %s against %s", own->name,
                                         text_excerpt(speech.arena, own->text),
                                         text_excerpt(speech.arena, twin->text)));
    }
    return words_join(&all, ", ", ", and ");
}

static const char *pool(Speech speech) {
    const Row *row = speech.remark->other->row;
    if (row->pooled_hardware.count)
        return arena_printf(speech.arena, "%zu devices", row->pooled_hardware.count);
    if (row->pooled_workloads.count)
        return arena_printf(speech.arena, "%zu workloads", row->pooled_workloads.count);
    return speech.remark->other->value.is_shared
               ? "several devices or workloads"
               : arena_printf(speech.arena, "%d builds", row->builds);
}

static const char *more_examples(Speech speech) {
    const CellResult *cell = speech.remark->result;
    unsigned count = cell ? cell->settled_by : 0;
    const char *more =
        count ? arena_printf(speech.arena, "score about %u examples in a fresh run", count)
              : "score more examples in a fresh run";
    if (cell && cell->floor == 0 && !cell->by_limit)
        return "give the rule a limit, since a share of 0 allows nothing";
    if (!cell || cell->may_break_limit || cell->own->value.examples)
        return more;
    return arena_concat(speech.arena,
                        "compare results per example, as from lm-eval's --log_samples, or ", more,
                        NULL);
}

static const CandidateResult *candidate_of(Speech speech) {
    return speech.judgement->by_variant[speech.remark->candidate->name.index];
}

/* The keys of the first open doubts: the candidate's, or everyone's. */
static const char *open_keys(Speech speech, const char *opening, const char *ending) {
    enum { MOST_KEYS = 20 };
    Words keys = {.arena = speech.arena};
    bool of_one = speech.remark->candidate != NULL;
    const CandidateResult *first =
        of_one ? candidate_of(speech) : speech.judgement->candidates.items;
    for (size_t i = 0; i < (of_one ? 1 : speech.judgement->candidates.count); i++)
        for (size_t j = 0; j < first[i].remarks.count && keys.count < MOST_KEYS; j++)
            if (first[i].remarks.items[j].key && first[i].remarks.items[j].effect == EFFECT_OPEN)
                words_add_once(&keys, first[i].remarks.items[j].key);
    return keys.count ? arena_concat(speech.arena, opening, reason_all(&keys), ending, NULL) : "";
}

static const char *word_for(Speech speech, const char *name, size_t length) {
    Arena *arena = speech.arena;
    const Remark *remark = speech.remark;
#define WORD(word, text)                                                                           \
    if (length == strlen(word) && memcmp(name, word, length) == 0)                                 \
    return text
    WORD("metric", remark->metric->name.label);
    WORD("id", remark->metric->name.id);
    WORD("better", better_name(remark->metric->better));
    WORD("partner", reason_quoted(arena, remark->partner->name.label));
    WORD("partner_id", remark->partner->name.id);
    WORD("kind", remark->type->name);
    WORD("subject", remark->type->subject);
    WORD("text", remark->text);
    WORD("help", remark->help ? remark->help : "mend that, and measure again");
    WORD("places", places(speech));
    WORD("labels", labels(speech));
    WORD("where", where(speech));
    WORD("value", value(speech));
    WORD("other", other(speech));
    WORD("number", figure_rounded(arena, remark->value, 3, NAN, NAN));
    WORD("gain", gain(speech));
    WORD("change", change(speech));
    WORD("result", result(speech));
    WORD("bound", bound(speech));
    WORD("threshold", remark->threshold->text);
    WORD("share", figure_rounded(arena,
                                 1.001 * remark->threshold->amount * remark->own->value.full_score /
                                     (double)remark->own->value.total,
                                 4, NAN, NAN));
    WORD("setting",
         arena_concat(arena, remark->departure->key, ": ", remark->departure->own.text, NULL));
    WORD("usual", usual(speech));
    WORD("rule", rule(speech));
    WORD("settings", settings(speech));
    WORD("pool", pool(speech));
    WORD("more_examples", more_examples(speech));
    WORD("cause", remark_text(arena, speech.judgement, remark->cause));
    WORD("outcome", verdict_name(candidate_of(speech)->outcome));
    WORD("verdict", verdict_name(candidate_of(speech)->verdict));
    WORD("settle", open_keys(speech, "mend or waive ", "; or "));
    WORD("doubts", open_keys(speech, "; what is open is ", ""));
#undef WORD
    return NULL;
}

static const char *fill(Speech speech, const char *sentence) {
    Words parts = {.arena = speech.arena};
    for (const char *at = sentence, *open; (open = strchr(at, '{')); at = MAX(open + 1, sentence)) {
        size_t length = strcspn(open + 1, "}");
        const char *word = word_for(speech, open + 1, length);
        if (!word)
            continue;
        words_add(&parts, arena_strndup(speech.arena, sentence, (size_t)(open - sentence)));
        words_add(&parts, word);
        sentence = open + length + 2;
    }
    words_add(&parts, sentence);
    return words_join(&parts, "", "");
}

const char *remark_text(Arena *arena, const Judgement *judgement, const Remark *remark) {
    const char *text = fill((Speech){arena, judgement, remark}, sentences[remark->detail][0]);
    if (remark->code == CODE_HIDDEN_FAILURE)
        return arena_concat(arena, "outside the decision, ", text, NULL);
    return remark->code == CODE_POLICY_OVERRIDE
               ? arena_concat(arena, text, ", and gives no reason", NULL)
               : text;
}

const char *remark_help(Arena *arena, const Judgement *judgement, const Remark *remark) {
    const char *help = remark->code == CODE_HIDDEN_FAILURE
                           ? "mend that, or say why it is left out, in the \"note\" of that "
                             "hardware, workload or candidate or in the rule's \"reason\""
                           : sentences[remark->detail][1];
    bool needs_mending = remark->effect == EFFECT_OPEN || remark->effect == EFFECT_NONE;
    return help && needs_mending ? fill((Speech){arena, judgement, remark}, help) : NULL;
}

const char *remark_waiver_key(Arena *arena, const Judgement *judgement, const Remark *remark) {
    const char *key = remark->key;
    if (!key || remark->effect != EFFECT_OPEN ||
        policy_sets(judgement->study->policy, remark->code, LEVEL_ERROR))
        return NULL;
    bool is_plain = !key[strspn(key, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.+-/")];
    return is_plain            ? key
           : strchr(key, '\'') ? arena_printf(arena, "\"%s\"", key)
                               : arena_printf(arena, "'%s'", key);
}

const char *remark_cure(Arena *arena, const Judgement *judgement, const Remark *remark) {
    const char *help = remark_help(arena, judgement, remark),
               *key = remark_waiver_key(arena, judgement, remark);
    if (!help || !remark->key)
        return help;
    return key ? arena_printf(arena, "%s. To accept it, add under waive:  %s: " WAIVER_PLACEHOLDER,
                              help, key)
               : arena_concat(arena, help, ". The policy forbids accepting it", NULL);
}
