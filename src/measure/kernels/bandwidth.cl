
/* Each work-item adds up 64 vectors of its group's own tile, in 8 rounds of 8 reads. The three steps, in
   vectors, say where the next item's, round's and read's vector lies. No two groups read the same place. */
#define READ_GLOBAL(k) total += from[k * read_step];
#define BANDWIDTH(name, vector, fold, item_step, round_step, stride) \
    kernel void name(global const vector *in, global uint *out, uint first_tile) { \
        uint items = get_local_size(0), read_step = stride; \
        global const vector *from = in + (first_tile + get_group_id(0)) * items * 64 + get_local_id(0) * item_step; \
        vector total = 0; \
        for (uint turn = 0; turn < 8; turn++, from += round_step) { TIMES8(READ_GLOBAL) } \
        out[get_global_id(0)] += fold(total); \
    }

/* Neighbouring items read neighbouring vectors, which a GPU joins into one access. */
BANDWIDTH(read_1, uint, FOLD1, 1, 8 * items, items)
BANDWIDTH(read_4, uint4, FOLD4, 1, 8 * items, items)
/* A processor runs the items in turn, and its prefetcher follows eight streams. */
BANDWIDTH(read_16, uint16, FOLD16, 8, 1, 8 * items)
