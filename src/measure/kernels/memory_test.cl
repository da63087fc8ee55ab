
/* The word that belongs at an index: a hash of it under `mask`, then flipped. The host has the same function. */
uint4 pattern(uint index, uint key, uint mask, uint flip) {
    uint4 word = (4 * index + (uint4)(0, 1, 2, 3) + key) * 0x9E3779B1u;
    return (word ^ word >> 15) & mask ^ flip;
}

/* An item has 16 vectors, between those of its group's other items. */
#define EACH_INDEX(index) \
    for (uint k = 0, index = first + get_group_id(0) * get_local_size(0) * 16 + get_local_id(0); k < 16; \
         k++, index += get_local_size(0))

kernel void write_pattern(global uint4 *words, uint first, uint key, uint mask, uint flip) {
    EACH_INDEX(index) words[index] = pattern(index, key, mask, flip);
}

/* Gives the wrong bits, over a token that shows that the item has run. */
kernel void check_pattern(global const uint4 *words, uint first, uint key, uint mask, uint flip, global uint *out, uint token) {
    uint4 wrong = 0;
    EACH_INDEX(index) wrong |= words[index] ^ pattern(index, key, mask, flip);
    out[get_global_id(0)] = token ^ (wrong.x | wrong.y | wrong.z | wrong.w);
}
