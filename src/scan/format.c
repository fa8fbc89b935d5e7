#include "scan/format.h"

static const FloatType float_fp16 = {16, 10, 0x1p-14F, 65504};
static const FloatType float_bf16 = {16, 7, 0x1p-126F, 0x1.FEp127F};
const FloatType float_e4m3 = {8, 3, 0x1p-6F, 448};
static const FloatType float_e5m2 = {8, 2, 0x1p-14F, 57344};
static const FloatType float_e2m1 = {4, 1, 1, 6};

const Format scan_formats[] = {
    {"fp16", &float_fp16, SCALING_NONE, 0},
    {"bf16", &float_bf16, SCALING_NONE, 0},
    {"fp8-e4m3", &float_e4m3, SCALING_TENSOR, 0},
    {"fp8-e5m2", &float_e5m2, SCALING_TENSOR, 0},
    {"mxfp8-e4m3", &float_e4m3, SCALING_POWER_OF_TWO, 32},
    {"mxfp8-e5m2", &float_e5m2, SCALING_POWER_OF_TWO, 32},
    {"nvfp4", &float_e2m1, SCALING_TWO_LEVEL, 16},
    {0},
};

const char *scaling_name(Scaling scaling) {
    static const char *const names[] = {[SCALING_TENSOR] = "per-tensor",
                                        [SCALING_CHANNEL] = "per-channel",
                                        [SCALING_POWER_OF_TWO] = "per-block",
                                        [SCALING_TWO_LEVEL] = "per-block"};
    return names[scaling];
}
