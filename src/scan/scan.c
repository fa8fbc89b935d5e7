/* Tensors are cut into pieces by their shapes alone, and the pieces' totals are added in order,
 * so that neither the number of threads nor their timing shows in a figure. */
#include "scan/scan.h"

#include "base/limits.h"
#include "scan/piece.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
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

typedef struct Batch Batch;
struct Batch {
    const ScanOptions *options;
    GArray *pieces; /* of whole tensors */
    uint64_t bytes;
    void (*step)(Batch *batch, Piece *piece);
    atomic_size_t next_piece;
    _Atomic uint64_t done_bytes; /* of the whole scan, as is the total */
    uint64_t total_bytes;
};

static uint64_t bytes_of(const Tensor *tensor, uint64_t values) {
    return values * (tensor->type->bits / 8);
}

static Piece *piece_at(const Batch *batch, size_t index) {
    return &g_array_index(batch->pieces, Piece, index);
}

static void add_tensor(Batch *batch, Tensor *tensor) {
    const Format *format = &batch->options->format;
    uint64_t row = piece_row_length(tensor, format);
    uint64_t most = (tensor->count / PIECES_IN_TENSOR / PIECE_VALUES + 1) * PIECE_VALUES;
    bool by_tensor = format->scaling == SCALING_TENSOR || format->scaling == SCALING_TWO_LEVEL;
    bool shares_scale =
        by_tensor ? tensor->count > most : format->scaling == SCALING_CHANNEL && row > most;
    for (uint64_t first = 0, count = 0; first < tensor->count; first += count) {
        count = row > most ? MIN(most, row - first % row)
                           : MIN(most / row * row, tensor->count - first);
        Piece piece = {tensor, first, count, row, .has_amax = shares_scale};
        g_array_append_val(batch->pieces, piece);
    }
    batch->bytes += bytes_of(tensor, tensor->count);
}

/* Else the pages, and their page tables, would add up to the whole checkpoint. */
static void release_pages(const Batch *batch, const Tensor *tensor, uint64_t first,
                          uint64_t count) {
    if (!batch->options->is_mapped)
        return;
    const uint8_t *start = tensor_value(tensor, first);
    size_t lead = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    madvise((void *)(start - lead), lead + bytes_of(tensor, count), MADV_DONTNEED);
}

/* Releasing interrupts every running thread, so other tensors wait for the end of their batch. */
static void release_if_huge(const Batch *batch, const Piece *piece) {
    if (bytes_of(piece->tensor, piece->tensor->count) > HUGE_TENSOR_BYTES)
        release_pages(batch, piece->tensor, piece->first, piece->count);
}

static void find_amax_step(Batch *batch, Piece *piece) {
    if (!piece->has_amax)
        return;
    piece->amax = piece_find_amax(piece, batch->options->kernel);
    release_if_huge(batch, piece);
}

static void measure_step(Batch *batch, Piece *piece) {
    piece_measure(piece, &batch->options->format, batch->options->kernel);
    release_if_huge(batch, piece);
    batch->done_bytes += bytes_of(piece->tensor, piece->count);
}

static bool take_piece(Batch *batch) {
    size_t index = batch->next_piece++;
    if (index < batch->pieces->len)
        batch->step(batch, piece_at(batch, index));
    return index < batch->pieces->len;
}

static void *take_pieces(void *batch) {
    while (take_piece(batch))
        continue;
    return NULL;
}

/* The caller's thread works too, so a thread that cannot be started is no failure. */
static void run_step(Batch *batch, void (*step)(Batch *, Piece *)) {
    const ScanOptions *options = batch->options;
    pthread_t threads[MOST_THREADS];
    size_t wanted = MIN(MIN(options->jobs, batch->pieces->len), MOST_THREADS), started = 0;
    batch->step = step;
    batch->next_piece = 0;
    while (started + 1 < wanted && pthread_create(&threads[started], NULL, take_pieces, batch) == 0)
        started++;
    while (take_piece(batch))
        if (options->progress)
            options->progress(batch->done_bytes, batch->total_bytes, options->context);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

/* Gives the pieces of each tensor, or of each channel, the largest amax among them. */
static void share_amax(const Batch *batch) {
    bool by_channel = batch->options->format.scaling == SCALING_CHANNEL;
    float amax = 0;
    for (size_t first = 0, last = 0; last < batch->pieces->len; last++) {
        const Piece *piece = piece_at(batch, last);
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

static void run_batch(Batch *batch) {
    bool shares_scales = false;
    for (size_t i = 0; i < batch->pieces->len; i++)
        shares_scales |= piece_at(batch, i)->has_amax;
    if (shares_scales) {
        run_step(batch, find_amax_step);
        share_amax(batch);
    }
    run_step(batch, measure_step);
    Totals totals = {0};
    for (size_t i = 0; i < batch->pieces->len; i++) {
        const Piece *piece = piece_at(batch, i);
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
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    Batch batch = {.options = options, .pieces = pieces};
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
