/* What a library needs of the operating system: memory, a clock and a thread. */

#ifdef _WIN32

/* These are declared here because `windows.h` would bring in a C runtime, which takes a minute to build. */
__declspec(dllimport) void *VirtualAlloc(void *address, size_t size, uint32_t kind, uint32_t protection);
__declspec(dllimport) int VirtualFree(void *address, size_t size, uint32_t kind);
__declspec(dllimport) int QueryPerformanceCounter(int64_t *count);
__declspec(dllimport) int QueryPerformanceFrequency(int64_t *frequency);
__declspec(dllimport) void *CreateThread(void *, size_t, uint32_t (*)(void *), void *, uint32_t flags, uint32_t *);
__declspec(dllimport) uint32_t WaitForSingleObject(void *handle, uint32_t milliseconds);
__declspec(dllimport) int CloseHandle(void *handle);
enum { MEM_COMMIT = 0x1000, MEM_RESERVE = 0x2000, MEM_RELEASE = 0x8000, PAGE_READWRITE = 4, ONLY_RESERVE = 0x10000 };

#define PLYWISE_API __declspec(dllexport)
typedef uint32_t thread_result;

int DllMainCRTStartup(void *library, uint32_t reason, void *reserved) { return 1; }

static void *reserve(size_t size) { return VirtualAlloc(NULL, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE); }

static void release(void *memory, size_t size) { VirtualFree(memory, 0, MEM_RELEASE); }

static int64_t nanoseconds(void) {
    int64_t count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return count * (1e9 / frequency);
}

static int run_on_thread(thread_result (*work)(void *), void *argument, size_t stack_bytes) {
    void *thread = CreateThread(NULL, stack_bytes, work, argument, ONLY_RESERVE, NULL);
    if (!thread)
        return 0;
    WaitForSingleObject(thread, UINT32_MAX);
    CloseHandle(thread);
    return 1;
}

#else

#include <pthread.h>
#include <sys/mman.h>
#include <time.h>

#define PLYWISE_API __attribute__((visibility("default")))
typedef void *thread_result;

/* Zeroed memory, which costs nothing until it is touched. */
static void *reserve(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
}

static void release(void *memory, size_t size) { munmap(memory, size); }

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static int run_on_thread(thread_result (*work)(void *), void *argument, size_t stack_bytes) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    int is_started = !pthread_attr_setstacksize(&attributes, stack_bytes)
                     && !pthread_create(&thread, &attributes, work, argument);
    pthread_attr_destroy(&attributes);
    return is_started && !pthread_join(thread, NULL);
}

#endif

#ifdef __x86_64__

#include <cpuid.h>

/* Whether the processor and the system are at the level x86-64-v3, for which the program is compiled. */
static int has_instructions(void) {
    const unsigned basic = bit_AVX | bit_FMA | bit_MOVBE | bit_OSXSAVE, newer = bit_AVX2 | bit_BMI | bit_BMI2;
    const unsigned vector_registers = 6;
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basic) != basic)
        return 0;
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & vector_registers) == vector_registers && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & newer) == newer;
}

#else

static int has_instructions(void) { return 1; }

#endif
