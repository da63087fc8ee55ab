#if defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#elif defined(cl_amd_fp64)
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

/* The sum of a vector's words. */
#define FOLD1(v) (v)
#define FOLD2(v) ((v).s0 + (v).s1)
#define FOLD4(v) FOLD2((v).lo + (v).hi)
#define FOLD8(v) FOLD4((v).lo + (v).hi)
#define FOLD16(v) FOLD8((v).lo + (v).hi)

/* Leaves a trace of each round of a loop, which no compiler can work out from the loop's bounds. */
#define COUNT_ROUND(trace) trace = trace * 1664525u + 1u

#define TIMES8(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7)
