/* A stand-in for Khronos's OpenCL.dll, since Wine's own reads no registry. Like the real one, it loads every
 * driver that is switched on in the registry, with LoadLibraryExA, and passes over those that do not open.
 *
 *   -DOLDER   with LoadLibraryA, as before April 2020
 */
#include <stdint.h>
#include <windows.h>

enum { MOST = 16, PLATFORM_NOT_FOUND = -1001 };
static void *platforms[MOST];
static unsigned platform_count;

static void add_driver(const char *path) {
#ifdef OLDER
    HMODULE library = LoadLibraryA(path);
#else
    HMODULE library = LoadLibraryExA(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
#endif
    void *(*find)(const char *) = library ? (void *)GetProcAddress(library, "clGetExtensionFunctionAddress") : NULL;
    int (*list)(unsigned, void **, unsigned *) = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    unsigned count = 0;
    if (list && !list(0, NULL, &count) && !list(count, platforms + platform_count, NULL)) platform_count += count;
}

static BOOL CALLBACK start(INIT_ONCE *once, void *parameter, void **context) {
    HKEY key;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, "SOFTWARE\\Khronos\\OpenCL\\Vendors", 0, KEY_READ, &key)) return TRUE;
    for (DWORD at = 0;; at++) {
        char path[1024];
        DWORD room = sizeof path, type, value, size = sizeof value;
        if (RegEnumValueA(key, at, path, &room, NULL, &type, (BYTE *)&value, &size)) return TRUE;
        if (type == REG_DWORD && value == 0) add_driver(path);
    }
}

int clGetPlatformIDs(unsigned room, void **list, unsigned *count) {
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, start, NULL, NULL);
    for (unsigned at = 0; list && at < room && at < platform_count; at++) list[at] = platforms[at];
    if (count) *count = platform_count;
    return platform_count ? 0 : PLATFORM_NOT_FOUND;
}

/* No call here has more than nine arguments, and each travels as a word. */
typedef intptr_t word;
#define PARAMETERS word a, word b, word c, word d, word e, word f, word g, word h, word i
typedef word call(PARAMETERS);
#define PASS_ON_BY(object, name, slot) \
    word name(PARAMETERS) { return (*(call ***)(object))[slot](a, b, c, d, e, f, g, h, i); }
#define PASS_ON(name, slot) PASS_ON_BY(a, name, slot)

PASS_ON(clGetPlatformInfo, 1) PASS_ON(clGetDeviceIDs, 2) PASS_ON(clGetDeviceInfo, 3)
PASS_ON_BY(*(word *)c, clCreateContext, 4) PASS_ON(clCreateCommandQueue, 9) PASS_ON(clCreateBuffer, 14)
PASS_ON(clReleaseMemObject, 18) PASS_ON(clCreateProgramWithSource, 26) PASS_ON(clBuildProgram, 30)
PASS_ON(clCreateKernel, 34) PASS_ON(clSetKernelArg, 38) PASS_ON(clGetKernelWorkGroupInfo, 40) PASS_ON(clFinish, 47)
PASS_ON(clEnqueueReadBuffer, 48) PASS_ON(clEnqueueWriteBuffer, 49) PASS_ON(clEnqueueNDRangeKernel, 59)
