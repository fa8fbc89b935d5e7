/* What a number format does to a checkpoint: open it, measure, decide what to keep, and report. */
#pragma once

#include "base/finding.h"

/* All that rounding needs to know of a type. An integer type is one whose values are all
 * subnormal, with a step of 1. */
typedef struct {
    int bits;
    int fraction_bits;
    float least_normal;
    float largest;
    float least; /* above zero */
} FloatType;

extern const FloatType float_e4m3;

typedef enum {
    SCALING_NONE,
    SCALING_TENSOR,
    SCALING_CHANNEL,
    SCALING_GROUP,        /* per block, in float32 */
    SCALING_POWER_OF_TWO, /* per block, as in OCP MX */
    SCALING_TWO_LEVEL,    /* per block in e4m3, times one scale for the tensor, as in NVFP4 */
} Scaling;

typedef struct {
    const char *name;
    const FloatType *element;
    Scaling scaling;
    size_t block;         /* values of the last axis that share a scale, or 0 */
    bool scale_rounds_up; /* SCALING_POWER_OF_TWO: as in ModelOpt, so that nothing is clamped */
} Format;

/* Ends with a NULL name. A copy may have SCALING_CHANNEL or SCALING_GROUP for SCALING_TENSOR. */
extern const Format scan_formats[];

static inline bool format_is_integer(const Format *format) {
    return format->element->largest < format->element->least_normal;
}

/* The record's word for it, or NULL for SCALING_NONE. */
const char *scaling_name(Scaling scaling);

typedef enum { STORED_OTHER, STORED_F64, STORED_F32, STORED_F16, STORED_BF16 } Stored;

typedef struct {
    const char *name; /* as safetensors spells it */
    unsigned bits;    /* 0 for a type that is newer than this program */
    Stored stored;
} DataType;

typedef enum { KEEP_NONE, KEEP_OUT_OF_RANGE, KEEP_ROUND_TRIP, KEEP_OUTLIER } Keep;

typedef struct {
    const char *name;
    const char *path; /* of its file */
    const DataType *type;
    const uint64_t *shape;
    const uint8_t *data; /* at any alignment */
    uint64_t count;      /* of values */
    uint32_t rank;

    Keep keep;
    double amax, max_error, relative_error;
    double kind_amax; /* the median among its kind; for scaled formats only */
    uint64_t out_of_range, non_finite;
    uint64_t underflow; /* not zero, and below the least value of an unscaled format */
} Tensor;

typedef struct {
    Tensor **items;
    size_t count;
} Tensors;

static inline bool tensor_is_scanned(const Tensor *tensor) {
    return tensor->type->stored != STORED_OTHER;
}

/* Where a value of a scanned tensor is. */
static inline const uint8_t *tensor_value(const Tensor *tensor, uint64_t index) {
    return tensor->data + index * (tensor->type->bits / 8);
}

/* The inner loops, once for each set of vector instructions. All give the same bits. */
enum {
    /* Values are worked on in tiles, which stay in the first-level cache. */
    TILE_VALUES = 2048,
    /* Sums run in this many lanes whatever the vectors' width, so their order is fixed. */
    STRIDE = 16,
    CACHE_LINE = 64,
};

/* Rounding is symmetric, so only magnitudes are kept. Zeros, which change no figure, stand for
 * non-finite values and fill short blocks. */
typedef struct {
    _Alignas(CACHE_LINE) float magnitudes[TILE_VALUES + STRIDE]; /* the rest is slack */
    size_t count; /* a multiple of STRIDE and of the format's block */
    float amax;
    const uint8_t *ahead; /* the data that comes next, to fetch while this is worked on */
    size_t ahead_step;    /* bytes of it for each STRIDE values */
} Tile;

typedef struct {
    double squares, error_squares;
    float max_error;
    uint32_t out_of_range, underflow;
} TileErrors;

typedef struct {
    const char *name;
    bool (*is_supported)(void);
    /* Writes the magnitudes of F32, F16 or BF16 values, then zeros up to a multiple of STRIDE.
     * Returns the largest, which is not finite if any value is not. */
    float (*widen)(float *magnitudes, const uint8_t *data, size_t count, Stored stored);
    /* The bits of the largest magnitude, as it is stored. `bytes` is a multiple of CACHE_LINE. */
    uint32_t (*largest_bits)(const uint8_t *data, size_t bytes, Stored stored);
    /* Scales, rounds, clamps and scales back. `amax` is that of the tensor, or of the channel.
     * `restored` receives the results, and may be NULL. */
    TileErrors (*round_trip)(const Tile *tile, const Format *format, float amax, float *restored);
} Kernel;

extern const Kernel kernel_avx512, kernel_avx2, kernel_portable;

/* The fastest first. Ends with NULL. */
extern const Kernel *const scan_kernels[];

/* The fastest that this processor runs. */
const Kernel *kernel_fastest(void);

/* Opens safetensors files. A path that ends in .json is an index. A file that is named twice is
 * read once. The tensors are in the order of the files and of their headers; they, and the files'
 * mappings, live in the findings' arena. Reports the first fault of each file, and then returns
 * false. */
bool checkpoint_open(Tensors *tensors, char *const *paths, size_t count, Findings *findings);

typedef struct {
    Format format;
    const Kernel *kernel;
    size_t jobs;    /* 1 or more; the figures do not depend on it */
    bool is_mapped; /* the data is a file's, so pages that are done with can be given back */
    /* Called often, on one thread at a time, with bytes of data. May be NULL. */
    void (*progress)(uint64_t done, uint64_t total, void *context);
    void *context;
} ScanOptions;

/* Fills the figures of each tensor that is of a floating-point type. */
void scan_measure(Tensors tensors, const ScanOptions *options);

typedef struct {
    double max_error; /* absolute, for fp16 and bf16 */
    double outlier;   /* times the median amax of a kind, for scaled formats */
} KeepBounds;

extern const KeepBounds default_keep_bounds;

/* Sets `keep` of measured tensors. */
void keep_decide(Tensors tensors, const Format *format, KeepBounds bounds);

/* NULL for KEEP_NONE. */
const char *keep_name(Keep keep);

typedef struct {
    Tensors tensors; /* measured and decided */
    const Format *format;
    /* Takes the output a tensor at a time, since all of it can be tens of megabytes. */
    void (*write)(const GString *text);
} ScanReport;

void scan_report_text(const ScanReport *report);
void scan_report_json(const ScanReport *report);
void scan_report_recipe(const ScanReport *report);
