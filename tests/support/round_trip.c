#include "round_trip.h"

static bool round_trip(oclet_queue *queue, oclet_buffer *buffer, unsigned char *model, unsigned char *host,
                       size_t offset, size_t bytes) {
    memcpy(model + offset, host, bytes);
    if (oclet_write(queue, buffer, offset, bytes, host, NULL) != OCLET_OK)
        return false;
    memset(host, 0x5c, bytes + 3);
    // One byte more on each side shows a write that strays, and one more again a read that does.
    return oclet_read(queue, buffer, offset - 1, bytes + 2, host, NULL) == OCLET_OK &&
           memcmp(host, model + offset - 1, bytes + 2) == 0 && host[bytes + 2] == 0x5c;
}

bool round_trips_match(oclet_queue *queue, size_t largest, uint64_t seed) {
    size_t count = largest + 256;
    unsigned char *model = calloc(count, 1), *host = malloc(count);
    oclet_buffer *buffer =
        oclet_buffer_create(oclet_context_of(queue), &(oclet_buffer_desc){.type = OCLET_UCHAR, .count = count});
    bool matched = model && host && buffer;
    for (size_t power = 4; matched && power <= largest; power *= 2) {
        for (size_t bytes = power - 3; matched && bytes <= power + 1; bytes += power > 1 << 20 ? 2 : 1) {
            unsigned char *unaligned = host + seed % 61;
            for (size_t i = 0; i < bytes; i += sizeof seed) {
                seed = seed * 6364136223846793005 + 1442695040888963407;
                memcpy(unaligned + i, &seed, sizeof seed);
            }
            matched = round_trip(queue, buffer, model, unaligned, 1 + (seed >> 40) % 127, bytes);
        }
    }
    oclet_release(buffer);
    free(model);
    free(host);
    return matched;
}
