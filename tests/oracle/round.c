/* Rounds the raw values on standard input as one kernel does, and writes the magnitudes as float32.
 * A scan's figures cannot show which way a tie went; this can.
 * usage: round KERNEL FORMAT F32|F16|BF16 */
#include "scan/scan.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    const Kernel *const *kernel = scan_kernels;
    while (*kernel && strcmp((*kernel)->name, argv[1]) != 0)
        kernel++;
    if (!*kernel || !(*kernel)->is_supported())
        return 77;
    const Format *format = scan_formats;
    while (format->name && strcmp(format->name, argv[2]) != 0)
        format++;
    if (!format->name)
        return 2;
    Stored stored = strcmp(argv[3], "F32") == 0   ? STORED_F32
                    : strcmp(argv[3], "F16") == 0 ? STORED_F16
                                                  : STORED_BF16;
    Format unscaled = {format->name, format->element, SCALING_NONE, .block = 0};
    uint8_t data[TILE_VALUES * sizeof(float)];
    float rounded[TILE_VALUES];
    for (size_t count; (count = fread(data, stored == STORED_F32 ? 4 : 2, TILE_VALUES, stdin));) {
        Tile tile = {.count = (count + STRIDE - 1) / STRIDE * STRIDE, .ahead = data};
        tile.amax = (*kernel)->widen(tile.magnitudes, data, count, stored);
        (*kernel)->round_trip(&tile, &unscaled, 0, rounded);
        fwrite(rounded, sizeof *rounded, count, stdout);
    }
    return 0;
}
