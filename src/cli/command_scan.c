/* `scan`: its flags and its progress. */
#include "base/number.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "scan/scan.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

enum { PROGRESS_MICROSECONDS = 100 * 1000, DEFAULT_GROUP = 128 };

extern const Command scan_command;

typedef struct {
    char *to, *scaling, *group, *scale_rounding, *format, *max_error, *outlier, *vectors;
    int jobs;
} ScanFlags;

static void flags_clear(ScanFlags *flags) {
    char *texts[] = {flags->to,     flags->scaling,   flags->group,   flags->scale_rounding,
                     flags->format, flags->max_error, flags->outlier, flags->vectors};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScanFlags, flags_clear)

static bool parse_flags(int argc, char **argv, ScanFlags *flags, Operands *operands) {
    const GOptionEntry entries[] = {
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &flags->to,
         "fp16, bf16, fp8-e4m3, fp8-e5m2, mxfp8-e4m3, mxfp8-e5m2, nvfp4, int8 or int4", "FORMAT"},
        {"scaling", 0, 0, G_OPTION_ARG_FILENAME, &flags->scaling,
         "For fp8 and int: per-tensor (the default) or per-channel; for int also per-group", "HOW"},
        {"group", 0, 0, G_OPTION_ARG_FILENAME, &flags->group,
         "For int: one scale for each N values of the last axis (per-group's default: 128)", "N"},
        {"scale-rounding", 0, 0, G_OPTION_ARG_FILENAME, &flags->scale_rounding,
         "For mxfp8: down as in OCP MX (the default), or up as in ModelOpt", "down|up"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &flags->format,
         "Print text (the default), json or recipe", "FORM"},
        {"max-error", 0, 0, G_OPTION_ARG_FILENAME, &flags->max_error,
         "For fp16 and bf16: keep a tensor that is off by more (default: 1.0)", "ERROR"},
        {"outlier", 0, 0, G_OPTION_ARG_FILENAME, &flags->outlier,
         "For scaled formats: keep an amax over N times its kind's median (default: 20)", "N"},
        {"jobs", 0, 0, G_OPTION_ARG_INT, &flags->jobs, "Use N threads (default: the cores)", "N"},
        {"vectors", 0, 0, G_OPTION_ARG_FILENAME, &flags->vectors,
         "avx512, avx2 or portable, with the same figures (default: the fastest)", "SET"},
        G_OPTION_ENTRY_NULL};
    return command_parse(&scan_command, argc, argv, entries, NULL, operands);
}

/* The index of `word`, or -1 after a usage error. */
static int choose(const char *flag, const char *word, Words *choices) {
    words_add(choices, NULL);
    return command_choice(&scan_command, flag, word, choices->items);
}

static bool choose_scaling(const ScanFlags *flags, Format *format) {
    bool is_integer = format_is_integer(format);
    if (!flags->scaling) {
        format->scaling = flags->group && is_integer ? SCALING_GROUP : format->scaling;
        return true;
    }
    if (format->scaling != SCALING_TENSOR) {
        command_usage_error(&scan_command, "--scaling is for the fp8 and int formats; %s has %s",
                            format->name, format->block ? "a scale for each block" : "no scale");
        return false;
    }
    static const Scaling ways[] = {SCALING_TENSOR, SCALING_CHANNEL, SCALING_GROUP};
    const char *const names[] = {scaling_name(ways[0]), scaling_name(ways[1]),
                                 is_integer ? scaling_name(ways[2]) : NULL, NULL};
    int index = command_choice(&scan_command, "--scaling", flags->scaling, names);
    format->scaling = ways[MAX(index, 0)];
    return index >= 0;
}

static bool choose_group(const char *size, Format *format) {
    static const char *const sizes[] = {"16", "32", "64", "128", "256", "512", "1024", NULL};
    if (format->scaling != SCALING_GROUP) {
        if (size)
            command_usage_error(&scan_command, "--group is for int8 and int4, scaled per-group");
        return !size;
    }
    if (command_choice(&scan_command, "--group", size, sizes) < 0)
        return false;
    format->block = size ? strtoul(size, NULL, 10) : DEFAULT_GROUP;
    return true;
}

static bool choose_scale_rounding(const char *way, Format *format) {
    static const char *const ways[] = {"down", "up", NULL};
    if (way && format->scaling != SCALING_POWER_OF_TWO) {
        command_usage_error(&scan_command, "--scale-rounding is for mxfp8-e4m3 and mxfp8-e5m2");
        return false;
    }
    int index = command_choice(&scan_command, "--scale-rounding", way, ways);
    format->scale_rounds_up = index == 1;
    return index >= 0;
}

static bool choose_format(Arena *arena, const ScanFlags *flags, Format *format) {
    Words names = {.arena = arena};
    for (const Format *known = scan_formats; known->name; known++)
        words_add(&names, known->name);
    if (!flags->to) {
        command_usage_error(&scan_command, "--to is needed: %s", words_join(&names, ", ", " or "));
        return false;
    }
    int index = choose("--to", flags->to, &names);
    if (index < 0)
        return false;
    *format = scan_formats[index];
    return choose_scaling(flags, format) && choose_group(flags->group, format) &&
           choose_scale_rounding(flags->scale_rounding, format);
}

static bool choose_kernel(Arena *arena, const char *name, const Kernel **chosen) {
    Words names = {.arena = arena};
    for (const Kernel *const *kernel = scan_kernels; *kernel; kernel++)
        words_add(&names, (*kernel)->name);
    int index = choose("--vectors", name, &names);
    if (index < 0)
        return false;
    *chosen = name ? scan_kernels[index] : kernel_fastest();
    if (!(*chosen)->is_supported())
        command_usage_error(&scan_command, "this processor has no %s", name);
    return (*chosen)->is_supported();
}

static bool read_bound(const char *flag, const char *text, double *bound) {
    if (!text || (number_parse(bound, text) && *bound >= 0 && isfinite(*bound)))
        return true;
    command_usage_error(&scan_command, "%s needs a number, 0 or more, not \"%s\"", flag, text);
    return false;
}

typedef struct {
    gint64 due; /* a scan that ends before the first is due shows nothing */
    bool shown;
} ScanProgress;

static void show_progress(uint64_t done, uint64_t total, void *context) {
    ScanProgress *progress = context;
    gint64 now = g_get_monotonic_time();
    if (now < progress->due)
        return;
    *progress = (ScanProgress){now + PROGRESS_MICROSECONDS, true};
    fprintf(stderr, "\rscanning %.1f GiB: %3.0f%%", (double)total / 0x1p30,
            100 * (double)done / (double)total);
}

/* How a mapped file says that it has shrunk, or that its disk has failed. */
static void stop_at_lost_page(int number) {
    (void)number;
    static const char message[] =
        "studygate: error: a file was cut short, or could not be read, during the scan\n";
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_NO_ANSWER);
}

static void measure(Tensors tensors, ScanOptions options) {
    ScanProgress progress = {g_get_monotonic_time() + PROGRESS_MICROSECONDS, false};
    options.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    options.context = &progress;
    scan_measure(tensors, &options);
    if (progress.shown)
        fprintf(stderr, "\r%32s\r", "");
}

static ExitCode run(int argc, char **argv) {
    static const char *const forms[] = {"text", "json", "recipe", NULL};
    static void (*const reports[])(const ScanReport *) = {scan_report_text, scan_report_json,
                                                          scan_report_recipe};
    g_autoptr(Arena) arena = arena_new();
    g_auto(ScanFlags) flags = {.jobs = (int)g_get_num_processors()};
    Operands files;
    ScanOptions options = {.is_mapped = true};
    KeepBounds bounds = default_keep_bounds;
    if (!parse_flags(argc, argv, &flags, &files) ||
        !choose_format(arena, &flags, &options.format) ||
        !choose_kernel(arena, flags.vectors, &options.kernel) ||
        !read_bound("--max-error", flags.max_error, &bounds.max_error) ||
        !read_bound("--outlier", flags.outlier, &bounds.outlier))
        return EXIT_NO_ANSWER;
    int form = command_choice(&scan_command, "--format", flags.format, forms);
    if (form < 0)
        return EXIT_NO_ANSWER;
    if (flags.jobs < 1)
        return command_usage_error(&scan_command, "--jobs must be 1 or more");
    if (files.count == 0)
        return command_usage_error(&scan_command, "name .safetensors files, or their index.json");
    options.jobs = (size_t)flags.jobs;

    signal(SIGBUS, stop_at_lost_page);
    Findings findings = {.arena = arena};
    Tensors tensors;
    if (!checkpoint_open(&tensors, files.items, files.count, &findings))
        return output_findings(&findings, false);
    measure(tensors, options);
    keep_decide(tensors, &options.format, bounds);
    reports[form](&(ScanReport){tensors, &options.format, output_result});
    return EXIT_WELL;
}

const Command scan_command = {"scan", "--to FORMAT FILE...",
                              "Measure what a number format does to a checkpoint's tensors", run};
