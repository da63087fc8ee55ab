
kernel void test_runs(global const uint *in, global uint *out) {
    uint item = get_global_id(0);
    out[item] = in[item] + item;
}
