
kernel void tick(global uint *count) { count[0] += 1; }

/* Shuffles the numbers below 2^bits. The host has the same function. */
uint shuffled(uint number, uint bits, uint key) {
    uint mask = (1u << bits) - 1;
    number = number * (key | 1) & mask;
    number = (number ^ number >> bits / 2) * 0x9E3779B1u & mask;
    return number ^ number >> bits / 2;
}

/* Makes one cycle through 2^bits places, 64 bytes apart, in an order that no prefetcher can follow. */
kernel void link_places(global uint *chain, uint bits, uint key, uint first) {
    uint number = first + get_global_id(0);
    if (number >> bits == 0) chain[16 * shuffled(number, bits, key)] = 16 * shuffled(number + 1, bits, key);
}

/* Each read needs the one before. The item's number is 0, but keeps the reads off a GPU's scalar path. */
#define FOLLOW(k) place = chain[place]; place = chain[place]; place = chain[place]; place = chain[place];
kernel void follow_places(global const uint *chain, global uint *out, uint start, uint trace, uint rounds) {
    uint place = start + get_global_id(0);
    for (uint turn = 0; turn < rounds; turn++) { COUNT_ROUND(trace); TIMES8(FOLLOW) }
    out[0] = place + trace;
}
