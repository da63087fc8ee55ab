
/* Each item gets its mirror image's value, and the sum of the whole group's. */
kernel void test_local_memory(global const uint *in, global uint *out) {
    local uint values[128];
    uint own = get_local_id(0), items = get_local_size(0);
    values[own] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint mirrored = values[items - 1 - own];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint apart = items / 2; apart > 0; apart /= 2) {
        if (own < apart) values[own] += values[own + apart];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = values[0] ^ mirrored;
}
