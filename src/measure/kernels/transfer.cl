
/* Changes one word in each page, so that the buffer must be on the device and must come back from there. */
kernel void stamp(global uint *words, uint page_words, uint pages, uint addend) {
    if (get_global_id(0) < pages) words[get_global_id(0) * page_words] += addend;
}
