/* Each work-item adds up 64 vectors of its group's own tile, in 8 rounds of 8 reads. The tile is cut into
   streams, and the item reads a stretch of each. No two groups read the same place. */
#define READ_GLOBAL(k) total += from[(8 * turn + k) % streams * stretch * items + (8 * turn + k) / streams];
#define BANDWIDTH(name, vector, fold, count) \
    kernel void name(global const vector *in, global uint *out, uint first_tile) { \
        const uint streams = count, stretch = 64 / count, items = get_local_size(0); \
        global const vector *from = in + (first_tile + get_group_id(0)) * items * 64 + get_local_id(0) * stretch; \
        vector total = 0; \
        for (uint turn = 0; turn < 8; turn++) { TIMES8(READ_GLOBAL) } \
        out[get_global_id(0)] += fold(total); \
    }

/* Neighbouring items read neighbouring vectors, which a GPU joins into one access. */
BANDWIDTH(read_1_in_64, uint, FOLD1, 64)
BANDWIDTH(read_4_in_64, uint4, FOLD4, 64)
/* A processor runs the items in turn, and its prefetcher follows a few streams. */
BANDWIDTH(read_16_in_8, uint16, FOLD16, 8)
BANDWIDTH(read_16_in_2, uint16, FOLD16, 2)
