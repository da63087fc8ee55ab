
/* The host fills in the three words in capitals. */
kernel void test_NAME(global const STORED *in, global STORED *out) {
    uint item = get_global_id(0), items = get_global_size(0);
    COMPUTED a = (COMPUTED)in[item], b = (COMPUTED)in[items + item];
    out[item] = a + b;
    out[1 * items + item] = a * b;
    out[2 * items + item] = a / b;
    out[3 * items + item] = sqrt(a);
}
