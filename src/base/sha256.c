/* Hashes a file piece by piece. */
#include "base/sha256.h"

#include <unistd.h>

const char *sha256_of_file(Arena *arena, int descriptor) {
    if (descriptor < 0)
        return NULL;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guchar piece[64 * 1024];
    ssize_t got = 0;
    while ((got = read(descriptor, piece, sizeof piece)) > 0)
        g_checksum_update(checksum, piece, got);
    close(descriptor);
    return got < 0 ? NULL : arena_strdup(arena, g_checksum_get_string(checksum));
}
