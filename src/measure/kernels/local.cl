
/* A group copies 8 KiB into local memory as 8 rows. In each round an item reads one column, and moves on
   by a step that the compiler does not know, so that no read can be kept in a register. */
#define READ_LOCAL(k) total += tile[k * columns + column];
#define LOCAL_BANDWIDTH(name, vector, fold, lanes) \
    kernel void name(global const vector *in, global uint *out, uint stride, uint rounds) { \
        local vector tile[2048 / lanes]; \
        const uint columns = 256 / lanes; \
        for (uint at = get_local_id(0); at < 8 * columns; at += get_local_size(0)) tile[at] = in[at]; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        vector total = 0; \
        for (uint turn = 0, place = get_local_id(0); turn < rounds; turn++, place += stride) { \
            uint column = place % columns; \
            TIMES8(READ_LOCAL) \
        } \
        out[get_global_id(0)] = fold(total) + stride + get_group_id(0); \
    }

LOCAL_BANDWIDTH(local_1, uint, FOLD1, 1)
LOCAL_BANDWIDTH(local_4, uint4, FOLD4, 4)
LOCAL_BANDWIDTH(local_16, uint16, FOLD16, 16)
