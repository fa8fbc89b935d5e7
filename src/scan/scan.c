/* Tensors are cut into pieces by their shapes alone, and the pieces' totals are added in order,
 * so that neither the number of threads nor their timing shows in a figure. */
#include "scan/private.h"

#include "base/limits.h"
#include "base/ordered.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PIECE_VALUES = 256 * 1024,
    /* Larger tensors get larger pieces, which bounds the memory for them. */
    PIECES_IN_TENSOR = 4096,
    /* A batch is read twice where a scale needs it, and should still be cached by then. */
    BATCH_BYTES_FOR_THREAD = 8 * MEBIBYTE,
    HUGE_TENSOR_BYTES = 256 * MEBIBYTE,
    BATCH_PIECES = 4096,
    MOST_THREADS = 256,
};

typedef struct {
    const ScanOptions *options;
    GArray *pieces; /* of whole tensors */
    uint64_t bytes;
    uint64_t done_bytes, total_bytes; /* of the whole scan */
} PieceBatch;

static uint64_t bytes_of(const Tensor *tensor, uint64_t values) {
    return values * (tensor->type->bits / 8);
}

static TensorPiece *piece_at(const PieceBatch *batch, size_t index) {
    return &g_array_index(batch->pieces, TensorPiece, index);
}

static void add_tensor(PieceBatch *batch, Tensor *tensor) {
    const Format *format = &batch->options->format;
    uint64_t row = piece_row_length(tensor, format);
    uint64_t most = (tensor->count / PIECES_IN_TENSOR / PIECE_VALUES + 1) * PIECE_VALUES;
    bool by_tensor = format->scaling == SCALING_TENSOR || format->scaling == SCALING_TWO_LEVEL;
    bool shares_scale =
        by_tensor ? tensor->count > most : format->scaling == SCALING_CHANNEL && row > most;
    for (uint64_t first = 0, count = 0; first < tensor->count; first += count) {
        count = row > most ? MIN(most, row - first % row)
                           : MIN(most / row * row, tensor->count - first);
        TensorPiece piece = {tensor, first, count, row, .has_amax = shares_scale};
        g_array_append_val(batch->pieces, piece);
    }
    batch->bytes += bytes_of(tensor, tensor->count);
}

/* Else the pages, and their page tables, would add up to the whole checkpoint. */
static void release_pages(const PieceBatch *batch, const Tensor *tensor, uint64_t first,
                          uint64_t count) {
    if (!batch->options->is_mapped)
        return;
    const uint8_t *start = tensor_value(tensor, first);
    size_t lead = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    madvise((void *)(start - lead), lead + bytes_of(tensor, count), MADV_DONTNEED);
}

/* Releasing interrupts every running thread, so other tensors wait for the end of their batch. */
static void release_if_huge(const PieceBatch *batch, const TensorPiece *piece) {
    if (bytes_of(piece->tensor, piece->tensor->count) > HUGE_TENSOR_BYTES)
        release_pages(batch, piece->tensor, piece->first, piece->count);
}

static void *find_amax_step(size_t index, void *context) {
    const PieceBatch *batch = context;
    TensorPiece *piece = piece_at(batch, index);
    if (piece->has_amax) {
        piece->amax = piece_find_amax(piece, batch->options->kernel);
        release_if_huge(batch, piece);
    }
    return piece;
}

static void *measure_step(size_t index, void *context) {
    const PieceBatch *batch = context;
    TensorPiece *piece = piece_at(batch, index);
    piece_measure(piece, &batch->options->format, batch->options->kernel);
    release_if_huge(batch, piece);
    return piece;
}

static void count_progress(void *made, void *context) {
    const TensorPiece *piece = made;
    PieceBatch *batch = context;
    batch->done_bytes += bytes_of(piece->tensor, piece->count);
    if (batch->options->progress)
        batch->options->progress(batch->done_bytes, batch->total_bytes, batch->options->context);
}

/* Gives the pieces of each tensor, or of each channel, the largest amax among them. */
static void share_amax(const PieceBatch *batch) {
    bool by_channel = batch->options->format.scaling == SCALING_CHANNEL;
    float amax = 0;
    for (size_t first = 0, last = 0; last < batch->pieces->len; last++) {
        const TensorPiece *piece = piece_at(batch, last);
        amax = MAX(amax, piece->amax);
        if ((piece->first + piece->count) % (by_channel ? piece->row : piece->tensor->count))
            continue;
        while (first <= last)
            piece_at(batch, first++)->amax = amax;
        amax = 0;
    }
}

static void set_figures(Tensor *tensor, const Totals *totals) {
    tensor->amax = totals->amax;
    tensor->max_error = totals->max_error;
    tensor->relative_error =
        totals->squares > 0 ? (double)sqrtl(totals->error_squares / totals->squares) : 0;
    tensor->out_of_range = totals->out_of_range;
    tensor->underflow = totals->underflow;
    tensor->non_finite = totals->non_finite;
}

static void run_batch(PieceBatch *batch) {
    size_t threads = MIN(batch->options->jobs, MOST_THREADS);
    bool shares_scales = false;
    for (size_t i = 0; i < batch->pieces->len; i++)
        shares_scales |= piece_at(batch, i)->has_amax;
    if (shares_scales) {
        ordered_run(&(OrderedWork){batch->pieces->len, find_amax_step, NULL, batch}, threads);
        share_amax(batch);
    }
    ordered_run(&(OrderedWork){batch->pieces->len, measure_step, count_progress, batch}, threads);
    Totals totals = {0};
    for (size_t i = 0; i < batch->pieces->len; i++) {
        const TensorPiece *piece = piece_at(batch, i);
        totals_add(&totals, &piece->totals);
        if (piece->first + piece->count == piece->tensor->count) {
            set_figures(piece->tensor, &totals);
            release_pages(batch, piece->tensor, 0, piece->tensor->count);
            totals = (Totals){0};
        }
    }
    g_array_set_size(batch->pieces, 0);
    batch->bytes = 0;
}

void scan_measure(Tensors tensors, const ScanOptions *options) {
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(TensorPiece));
    PieceBatch batch = {.options = options, .pieces = pieces};
    EACH (tensor, tensors)
        if (tensor_is_scanned(*tensor))
            batch.total_bytes += bytes_of(*tensor, (*tensor)->count);
    EACH (tensor, tensors) {
        if (tensor_is_scanned(*tensor) && (*tensor)->count > 0)
            add_tensor(&batch, *tensor);
        if (batch.bytes >= BATCH_BYTES_FOR_THREAD * options->jobs || pieces->len >= BATCH_PIECES)
            run_batch(&batch);
    }
    run_batch(&batch);
}
