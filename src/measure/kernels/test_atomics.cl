
/* Each item draws a ticket from one counter, and no two may get the same. */
#if __OPENCL_VERSION__ < 110
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#define DRAW atom_add
#else
#define DRAW atomic_add
#endif
kernel void test_atomics(global uint *counter, global uint *tickets) {
    tickets[get_global_id(0)] = DRAW(counter, 3u);
}
