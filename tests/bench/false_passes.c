/* How often the gate ships or refuses when the truth is known. Each trial draws the values of a
 * record, and loads and judges it as `check` does. docs/statistics.md has the tables. */
#include "gate/judgement.h"
#include "study/load/load.h"

#include <math.h>
#include <stdio.h>

enum { SEED = 1, TRIALS = 10000, MOST_VALUES = 5000, COLUMNS = 5 };

/* The default thresholds, and the quality of the baseline. */
static const double MIN_GAIN = 1.10, SCORE = 0.8, ALLOWANCE = 0.008;

typedef struct Scene Scene;

struct Scene {
    const char *name;
    void (*draw)(const Scene *scene, double *baseline, double *candidate);
    double truth;    /* a gain in multiples of MIN_GAIN, or a loss in multiples of ALLOWANCE */
    double noise[2]; /* of the baseline and the candidate */
    Verdict counted;
    double promise; /* the most that it may be, in percent; 0 for no promise */
    const char *rule_keys, *row_keys;
    size_t baseline_count; /* 0 for as many as the candidate has */
};

typedef struct {
    const char *title, *kind;
    bool of_examples;
    size_t counts[COLUMNS];
    const Scene *scenes; /* up to one without a name */
} HeldTable;

static GRand *chance;
static size_t drawn_count;
static double drawn[2][MOST_VALUES];

static double uniform(void) {
    return 1 - g_rand_double(chance);
}

static double normal(void) {
    double radius = sqrt(-2 * log(uniform()));
    return radius * cos(2 * G_PI * uniform());
}

static void draw_times(const Scene *scene, double *baseline, double *candidate) {
    *baseline = scene->truth * MIN_GAIN * exp(scene->noise[0] * normal());
    *candidate = exp(scene->noise[1] * normal());
}

/* The whole machine is 5% faster or slower from round to round. */
static void draw_rounds(const Scene *scene, double *baseline, double *candidate) {
    double drift = exp(0.05 * normal());
    draw_times(scene, baseline, candidate);
    *baseline *= drift;
    *candidate *= drift;
}

/* 4% of the answers flip, half of them each way. A true loss comes on top. */
static void draw_answers(const Scene *scene, double *baseline, double *candidate) {
    double lost = 0.02 + scene->truth * ALLOWANCE, gained = 0.02, place = uniform();
    *baseline = place <= SCORE;
    *candidate = place > lost && place <= SCORE + gained;
}

static void draw_skewed_losses(const Scene *scene, double *baseline, double *candidate) {
    *baseline = SCORE;
    *candidate = SCORE - scene->truth * ALLOWANCE * exp(normal() - 0.5);
}

static void draw_rare_ruin(const Scene *scene, double *baseline, double *candidate) {
    *baseline = SCORE;
    *candidate = uniform() < scene->truth * ALLOWANCE / SCORE ? 0 : SCORE + 0.001 * normal();
}

static void draw_scores(const Scene *scene, double *baseline, double *candidate) {
    *baseline = SCORE + scene->noise[0] * normal();
    *candidate = SCORE - scene->truth * ALLOWANCE + scene->noise[1] * normal();
}

typedef struct {
    const HeldTable *sheet;
    const Scene *scene;
} Drawing;

static bool read_drawn(void *context, Study *study, const Node *reference, const Metric *metric,
                       FileValues *values) {
    (void)study, (void)metric;
    const Drawing *drawing = context;
    bool is_candidate = strcmp(node_get_text(reference, "file"), "new") == 0;
    size_t own_count = is_candidate ? 0 : drawing->scene->baseline_count;
    *values = (FileValues){.values = drawn[is_candidate],
                           .count = own_count ? own_count : drawn_count,
                           .are_examples = drawing->sheet->of_examples,
                           .full_score = 1};
    return true;
}

static double percent_of(const Schema *schema, Drawing drawing) {
    const Scene *scene = drawing.scene;
    bool of_times = strcmp(drawing.sheet->kind, "speedup") == 0;
    const char *row_keys = scene->row_keys ? scene->row_keys : "";
    g_autofree char *text = g_strdup_printf(
        "{format: 1, family: f, title: t, recipe: {}, hardware: {g: {device: G}},"
        " variants: {base: {role: baseline}, new: {role: candidate}},"
        " %s: {metrics: {m: {better: %s}}, rows: [{variant: base, m: {file: base}, %s},"
        " {variant: new, m: {file: new}, %s}]}, rules: [{%s: m, %s}],"
        " waive: {%s: a, determinism: b}}",
        of_times ? "speed" : "quality", of_times ? "lower" : "higher", row_keys, row_keys,
        drawing.sheet->kind, scene->rule_keys ? scene->rule_keys : "",
        of_times ? "quality" : "speedup");
    int hits = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        for (size_t i = 0; i < MAX(drawn_count, scene->baseline_count); i++)
            scene->draw(scene, &drawn[0][i], &drawn[1][i]);
        g_autoptr(Arena) arena = arena_new();
        Findings findings = {.arena = arena};
        const Study *study = study_load(
            source_new(arena, "", text, strlen(text)), schema, rule_types, &default_policy,
            &(StudyFiles){.read_values = read_drawn, .context = &drawing}, &findings);
        g_assert(findings.count == 0);
        hits += gate_judge(arena, study)->verdict == scene->counted;
    }
    return 100.0 * hits / TRIALS;
}

/* Returns whether the promises are kept, within three standard errors. */
static bool print_sheet(const Schema *schema, const HeldTable *sheet) {
    bool kept = true;
    printf("| %s |", sheet->title);
    for (size_t i = 0; i < COLUMNS; i++)
        printf(" %zu |", sheet->counts[i]);
    printf("\n|---|--:|--:|--:|--:|--:|");
    for (const Scene *scene = sheet->scenes; scene->name; scene++) {
        printf("\n| %s |", scene->name);
        for (size_t i = 0; i < COLUMNS; i++) {
            drawn_count = sheet->counts[i];
            double percent = percent_of(schema, (Drawing){sheet, scene}), most = scene->promise;
            printf(" %.1f |", percent);
            kept &= most == 0 || percent <= most + 3 * sqrt(most * (100 - most) / TRIALS);
        }
    }
    puts("\n");
    return kept;
}

#define SHIP .counted = VERDICT_SHIP
#define PROOF .rule_keys = "proof: interval"

static const Scene answers[] = {
    {"A loss of 3 times the tolerance ships", draw_answers, 3, SHIP, .promise = 2.5},
    {"No loss is refused", draw_answers, 0, .counted = VERDICT_NO_SHIP, .promise = 2.5},
    {"No loss ships", draw_answers, 0, SHIP},
    {"No loss ships under `proof: interval`", draw_answers, 0, SHIP, PROOF},
    {0}};

static const Scene grades[] = {{"Log-normal losses of 3 times the tolerance ship",
                                draw_skewed_losses, 3, SHIP, .promise = 2.5},
                               {"Ruined examples that lose 3 times the tolerance ship",
                                draw_rare_ruin, 3, SHIP, .promise = 2.5},
                               {"Log-normal losses on the bound pass `proof: interval`",
                                draw_skewed_losses, 1, SHIP, .promise = 2.5, PROOF},
                               {"One ruined in 100, on the bound, passes `proof: interval`",
                                draw_rare_ruin, 1, SHIP, .promise = 2.5, PROOF},
                               {"No loss ships", draw_scores, 0, {0, 0.01}, SHIP},
                               {0}};

static const Scene scores[] = {
    {"On the bound, equal noise", draw_scores, 1, {0.01, 0.01}, SHIP, .promise = 1.2},
    {"On the bound, floor 3 times as noisy", draw_scores, 1, {0.03, 0.01}, SHIP, .promise = 2.5},
    {0}};

static const Scene times[] = {
    {"On the threshold", draw_times, 1, {0.02, 0.02}, SHIP, .promise = 2.5},
    {"On it, candidate 10 times as noisy", draw_times, 1, {0.02, 0.2}, SHIP, .promise = 2.5},
    {"The same, against 100 samples",
     draw_times,
     1,
     {0.02, 0.2},
     SHIP,
     .promise = 2.5,
     .baseline_count = 100},
    {"On it, paired rounds with drift",
     draw_rounds,
     1,
     {0.02, 0.02},
     SHIP,
     .promise = 2.5,
     .row_keys = "paired: true"},
    {"3% above", draw_times, 1.03, {0.02, 0.02}, SHIP},
    {"5% above, with drift", draw_rounds, 1.05, {0.02, 0.02}, SHIP},
    {"The same, as paired rounds",
     draw_rounds,
     1.05,
     {0.02, 0.02},
     SHIP,
     .row_keys = "paired: true"},
    {0}};

static const Scene few_times[] = {
    {"On the threshold", draw_times, 1, {0.02, 0.02}, SHIP, .promise = 2.5},
    {"On it, candidate 10 times as noisy", draw_times, 1, {0.02, 0.2}, SHIP, .promise = 2.5},
    {"20% above", draw_times, 1.2, {0.02, 0.02}, SHIP},
    {0}};

int main(void) {
    static const HeldTable sheets[] = {
        {"Paired examples", "quality", true, {50, 200, 500, 1319, 5000}, answers},
        {"Graded examples", "quality", true, {20, 50, 100, 200, 500}, grades},
        {"Quality samples a side", "quality", false, {6, 8, 10, 30, 100}, scores},
        {"Samples a side", "speedup", false, {6, 8, 10, 30, 100}, times},
        {"Samples a side", "speedup", false, {2, 3, 4, 5, 6}, few_times}};
    g_autoptr(Arena) arena = arena_new();
    const Schema *schema = schema_built_in(arena, "schemas/study.schema.json");
    chance = g_rand_new_with_seed(SEED);
    bool kept = true;
    for (size_t i = 0; i < G_N_ELEMENTS(sheets); i++)
        kept &= print_sheet(schema, &sheets[i]);
    g_rand_free(chance);
    printf("the promised error rates: %s\n", kept ? "met" : "MISSED");
    return !kept;
}
