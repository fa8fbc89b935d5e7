/* The one table of well-known metrics, and of the other words that columns are called by. */
#include "study/name.h"

#include "base/text.h"
#include "study/study.h"
#include "study/unit.h"

static const KnownMetric metrics[] = {
    {KIND_TIME, BETTER_LOWER, " latency time runtime duration ttft tpot itl e2el "},
    {KIND_RATE, BETTER_HIGHER, " throughput goodput qps fps rps tps bandwidth "},
    {KIND_SIZE, BETTER_LOWER, " size memory mem vram rss "},
    {KIND_SCORE, BETTER_HIGHER,
     " accuracy acc acc_norm exact_match top1 top5 f1 precision recall auc map map50 ap ap50 iou "
     "miou bleu chrf rouge rouge1 rouge2 rougel psnr ssim lddt agreement similarity cosine "},
    {KIND_SCORE, BETTER_HIGHER,
     " em mcc ndcg mrr dice snr sqnr strict_match flexible_extract same_top pass1 exact mc1 mc2 "
     "mmlu cmmlu ceval "
     "gsm8k gsm hellaswag winogrande arc piqa boolq openbookqa lambada truthfulqa triviaqa squad "
     "humaneval mbpp livecodebench ifeval bbh gpqa musr math math500 aime aime24 aime25 mmmu ruler "
     "longbench arena_hard mt_bench "},
    {KIND_SCORE, BETTER_LOWER,
     " perplexity ppl bits_per_byte loss wer cer fid error_rate top1_error top5_error "},
    {KIND_DISTANCE, BETTER_LOWER,
     " kl kld kldiv divergence mse rmse nrmse nmse rms rmsd mae lpips l1 l2 deviation distance "
     "error absrel abs_diff max_diff drift "},
};

static const struct {
    unsigned kind;
    const char *words;
} other_words[] = {
    {WORD_GAIN, " speedup speedups recovery recovered "},
    {WORD_DERIVED, " retention delta change gain improvement reduction saving savings std stdev "
                   "stddev stderr variance ci "},
    {WORD_DIFFERENCE, " diff difference drop degradation gap decrease increase relative rel ratio "
                      "compression sd cv "},
    {WORD_FAULTS, " errors err miss failures "},
    {WORD_BASELINE, " baseline base before original "},
    {WORD_SUMMARY, " average avg mean median geomean total overall std stdev stddev "},
    {WORD_RUN, " run seed trial rep repeat repetition round iteration iter attempt sample index "
               "idx id no number num unnamed "},
    {WORD_NOTE, " note notes comment comments remarks description date timestamp commit link url "},
    {WORD_FAILURE, " fail failed failure error oom crash crashed timeout \u274C \u2717 \u2718 "},
    {WORD_HARDWARE, " gpu device hardware platform machine cpu accelerator "},
    {WORD_WORKLOAD, " batch batchsize bs concurrency users clients seq seqlen sequence length len "
                    "context ctx isl osl shape resolution imgsz threads gpus tp test task dataset "
                    "benchmark workload scenario phase prompt input shots "},
    {WORD_FILLER, " vs over name type model unix git "},
};

bool known_word(const char *word, size_t length, unsigned kinds) {
    for (size_t i = 0; i < G_N_ELEMENTS(other_words); i++)
        if ((other_words[i].kind & kinds) && word_is_among(word, length, other_words[i].words))
            return true;
    return false;
}

const KnownMetric *known_metric(const char *name, size_t length) {
    for (size_t i = 0; length && i < G_N_ELEMENTS(metrics); i++)
        if (word_is_among(name, length, metrics[i].names))
            return &metrics[i];
    return NULL;
}

static size_t word_start(const char *name, size_t end) {
    while (end > 0 && g_ascii_isalnum(name[end - 1]))
        end--;
    return end;
}

const KnownMetric *known_metric_in(const char *name) {
    size_t end = strlen(name);
    const KnownMetric *found = known_metric(name, end);
    while (!found && end > 0) {
        size_t start = word_start(name, end), before = word_start(name, start - (start > 0));
        found = known_metric(name + before, end - before);
        found = found ? found : known_metric(name + start, end - start);
        end = start - (start > 0);
    }
    return found;
}

Better metric_usual_better(const Metric *metric) {
    if ((metric->is_speed && metric->unit) || unit_is_time(metric->unit))
        return unit_is_rate(metric->unit)   ? BETTER_HIGHER
               : unit_is_cost(metric->unit) ? BETTER_LOWER
                                            : BETTER_NONE;
    const KnownMetric *known = known_metric(metric->name.id, strlen(metric->name.id));
    return known ? known->better : BETTER_NONE;
}

/* A figure whose author wrote its unit out is no slip. */
bool metric_holds_only_fractions(const Metric *metric) {
    bool any = false;
    if (g_strcmp0(metric->unit, "%") != 0)
        return false;
    EACH (group, metric->groups)
        EACH (item, group->all) {
            const Value *value = &(*item)->value;
            if (fabs(value->centre) > 1 || value->form == VALUE_COUNT || value->of_checks ||
                (value->text && strchr(value->text, '%')) || node_get((*item)->node, "unit"))
                return false;
            any |= fabs(value->centre) > 0;
        }
    return any;
}
