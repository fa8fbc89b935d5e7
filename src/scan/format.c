/* The number formats that a tensor can be taken to. */
#include "scan/scan.h"

static const FloatType float_fp16 = {16, 10, 0x1p-14F, 65504, 0x1p-24F};
static const FloatType float_bf16 = {16, 7, 0x1p-126F, 0x1.FEp127F, 0x1p-133F};
const FloatType float_e4m3 = {8, 3, 0x1p-6F, 448, 0x1p-9F};
static const FloatType float_e5m2 = {8, 2, 0x1p-14F, 57344, 0x1p-16F};
static const FloatType float_e2m1 = {4, 1, 1, 6, 0.5F};
static const FloatType integer_8 = {8, 7, 128, 127, 1};
static const FloatType integer_4 = {4, 3, 8, 7, 1};

const Format scan_formats[] = {
    {"fp16", &float_fp16, SCALING_NONE, .block = 0},
    {"bf16", &float_bf16, SCALING_NONE, .block = 0},
    {"fp8-e4m3", &float_e4m3, SCALING_TENSOR, .block = 0},
    {"fp8-e5m2", &float_e5m2, SCALING_TENSOR, .block = 0},
    {"mxfp8-e4m3", &float_e4m3, SCALING_POWER_OF_TWO, .block = 32},
    {"mxfp8-e5m2", &float_e5m2, SCALING_POWER_OF_TWO, .block = 32},
    {"nvfp4", &float_e2m1, SCALING_TWO_LEVEL, .block = 16},
    {"int8", &integer_8, SCALING_TENSOR, .block = 0},
    {"int4", &integer_4, SCALING_TENSOR, .block = 0},
    {0},
};

const char *scaling_name(Scaling scaling) {
    static const char *const names[] = {[SCALING_TENSOR] = "per-tensor",
                                        [SCALING_CHANNEL] = "per-channel",
                                        [SCALING_GROUP] = "per-group",
                                        [SCALING_POWER_OF_TWO] = "per-block",
                                        [SCALING_TWO_LEVEL] = "per-block"};
    return names[scaling];
}
