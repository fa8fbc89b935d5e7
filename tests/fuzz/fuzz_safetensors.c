/* A safetensors file through the header's reader, a scan and the three reports. Input that starts
 * with a brace is taken as a header alone, so that a mutation need not mend the length as well. */
#include "scan/private.h"

#include <math.h>
#include <string.h>

enum { FORMATS = 7 };

static void check_text(const GString *text) {
    g_assert(g_utf8_validate(text->str, (gssize)text->len, NULL));
    g_assert(!strchr(text->str, '\x1B') && !strstr(text->str, "##["));
}

static void scan(Tensors tensors, size_t choice) {
    ScanOptions options = {scan_formats[choice % FORMATS], kernel_fastest(), .jobs = 1};
    if (options.format.scaling == SCALING_TENSOR && choice % 2)
        options.format.scaling = SCALING_CHANNEL;
    if (choice % 3 == 0)
        options.kernel = &kernel_portable;
    scan_measure(tensors, &options);
    keep_decide(tensors, &options.format, default_keep_bounds);
    EACH (tensor, tensors) {
        g_assert(isfinite((*tensor)->max_error) && (*tensor)->relative_error < 1.001);
        g_assert((*tensor)->out_of_range + (*tensor)->non_finite <= (*tensor)->count);
    }
    ScanReport report = {tensors, &options.format, check_text};
    scan_report_text(&report);
    scan_report_json(&report);
    scan_report_recipe(&report);
}

/* The header serves as the data too, with its bytes spread over all values. */
static MappedBytes wrap_header(Arena *arena, const uint8_t *header, uint64_t size) {
    char *file = arena_alloc(arena, sizeof size + 2 * size, 1);
    memcpy(file, &size, sizeof size);
    memcpy(file + sizeof size, header, size);
    for (size_t i = 0; i < size; i++)
        file[sizeof size + size + i] = (char)((size_t)header[i] * 37 + i);
    return (MappedBytes){file, file + sizeof size + 2 * size};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) tensors = g_ptr_array_new();
    Findings findings = {.arena = arena};
    MappedBytes bytes = size > 0 && *data == '{'
                            ? wrap_header(arena, data, size)
                            : (MappedBytes){(const char *)data, (const char *)data + size};
    bool read = safetensors_read(bytes, source_new(arena, "fuzz", NULL, 0), tensors, &findings);
    g_assert(read == (findings.count == 0));
    if (read)
        scan((Tensors){(Tensor **)tensors->pdata, tensors->len}, size);
    return 0;
}
