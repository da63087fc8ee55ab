
kernel void test_integers(global const uint *in, global uint *out) {
    uint item = get_global_id(0), items = get_global_size(0);
    uint a = in[item], b = in[items + item], divisor = b >> 12 | 1;
    out[item] = a * b;
    out[1 * items + item] = mul_hi(a, b);
    out[2 * items + item] = a / divisor;
    out[3 * items + item] = as_int(a) % as_int(divisor);
    out[4 * items + item] = as_int(a) >> b % 32;
    out[5 * items + item] = rotate(a, b);
    out[6 * items + item] = clz(a >> b % 32);
#if HAS_LONG
    out[7 * items + item] = (uint)((ulong)a * b / divisor >> 8);
#endif
}
