/* Which tensors to leave in higher precision. */
#include "scan/scan.h"

#include "base/number.h"

#define SHARE_OUT_OF_RANGE 0.75
#define SINGLE_VALUE_ERROR 1e-4

const KeepBounds default_keep_bounds = {.max_error = 1, .outlier = 20};

const char *keep_name(Keep keep) {
    static const char *const names[] = {[KEEP_OUT_OF_RANGE] = "out-of-range",
                                        [KEEP_ROUND_TRIP] = "round-trip",
                                        [KEEP_OUTLIER] = "outlier"};
    return names[keep];
}

static uint64_t finite_count(const Tensor *tensor) {
    return tensor_is_scanned(tensor) ? tensor->count - tensor->non_finite : 0;
}

static Keep decide_unscaled(const Tensor *tensor, double max_error) {
    uint64_t lost = tensor->out_of_range + tensor->underflow;
    if ((double)lost >= SHARE_OUT_OF_RANGE * (double)finite_count(tensor))
        return KEEP_OUT_OF_RANGE;
    if (tensor->max_error > max_error ||
        (tensor->count == 1 && tensor->max_error > SINGLE_VALUE_ERROR * tensor->amax))
        return KEEP_ROUND_TRIP;
    return KEEP_NONE;
}

/* The next character of a name, where any run of digits reads as one 0. */
static int next_in_kind(const char **name) {
    if (!g_ascii_isdigit(**name))
        return (unsigned char)*(*name)++;
    while (g_ascii_isdigit(**name))
        ++*name;
    return '0';
}

static int compare_kinds(const void *left, const void *right) {
    const char *a = (*(Tensor *const *)left)->name, *b = (*(Tensor *const *)right)->name;
    for (;;) {
        int from_a = next_in_kind(&a), from_b = next_in_kind(&b);
        if (from_a != from_b || !from_a)
            return from_a - from_b;
    }
}

static int compare_kind_then_amax(const void *left, const void *right) {
    int order = compare_kinds(left, right);
    return order ? order : COMPARE((*(Tensor *const *)left)->amax, (*(Tensor *const *)right)->amax);
}

/* `kind` is in order of amax. */
static void decide_kind(Tensors kind, double outlier) {
    double low = kind.items[(kind.count - 1) / 2]->amax, high = kind.items[kind.count / 2]->amax;
    double median = low + (high - low) / 2;
    EACH (tensor, kind) {
        (*tensor)->kind_amax = median;
        (*tensor)->keep = (*tensor)->amax > outlier * median ? KEEP_OUTLIER : KEEP_NONE;
    }
}

void keep_decide(Tensors tensors, const Format *format, KeepBounds bounds) {
    /* A tensor with no finite value has no amax, and must not drag its kind's median down. */
    g_autoptr(GPtrArray) measured = g_ptr_array_sized_new((guint)tensors.count);
    EACH (tensor, tensors)
        if (finite_count(*tensor) > 0)
            g_ptr_array_add(measured, *tensor);
    Tensor **items = (Tensor **)measured->pdata;
    if (format->scaling == SCALING_NONE) {
        for (size_t i = 0; i < measured->len; i++)
            items[i]->keep = decide_unscaled(items[i], bounds.max_error);
        return;
    }
    g_ptr_array_sort(measured, compare_kind_then_amax);
    for (size_t first = 0, end = 1; end <= measured->len; end++)
        if (end == measured->len || compare_kinds(&items[first], &items[end]) != 0) {
            decide_kind((Tensors){items + first, end - first}, bounds.outlier);
            first = end;
        }
}
