/* Streaming stores on x86-64, and plain copies elsewhere. */
#include "platform/copy.h"

#include <stdint.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { LINE = 64 };

/* Enough lines for the hardware's prefetcher to take over. */
enum { PREFETCH_BYTES = 512 };

void prefetch_start(const void *address, size_t bytes) {
    for (size_t at = 0; at < MIN(bytes, PREFETCH_BYTES); at += LINE)
        __builtin_prefetch((const char *)address + at, 0, 2);
}

size_t shared_cache_bytes(void) {
    static _Atomic long known = -1; /* asking the processor traps in a virtual machine */
    if (known < 0)
        known = MAX(sysconf(_SC_LEVEL3_CACHE_SIZE), 0);
    return (size_t)known;
}

#ifdef __x86_64__
#include <immintrin.h>

/* Partial lines at either end cost more than streaming saves on anything shorter. */
enum { LEAST_STREAMED_BYTES = 512 };

/* Prefetching a page ahead made two threads 30% faster on a Xeon in a virtual machine. */
enum { LOOK_AHEAD = 4096 };

__attribute__((target("avx"))) static void stream_lines(char *to, const char *from, size_t bytes,
                                                        const char *ahead) {
    for (size_t at = 0; at < bytes; at += LINE) {
        _mm_prefetch(ahead + at, _MM_HINT_T1);
        const __m256i *source = (const __m256i *)(from + at);
        __m256i low = _mm256_loadu_si256(source), high = _mm256_loadu_si256(source + 1);
        _mm256_stream_si256((__m256i *)(to + at), low);
        _mm256_stream_si256((__m256i *)(to + at) + 1, high);
    }
}

void copy_past_cache(void *to, const void *from, size_t bytes, const void *next) {
    if (bytes < LEAST_STREAMED_BYTES || !__builtin_cpu_supports("avx")) {
        memcpy(to, from, bytes);
        return;
    }
    char *target = to;
    const char *source = from;
    size_t head = -(uintptr_t)to % LINE, tail = head + (bytes - head) / LINE * LINE;
    size_t last = tail - MIN(tail - head, LOOK_AHEAD);
    memcpy(target, source, head);
    stream_lines(target + head, source + head, last - head, source + head + LOOK_AHEAD);
    stream_lines(target + last, source + last, tail - last, next);
    memcpy(target + tail, source + tail, bytes - tail);
}

void finish_copies_past_cache(void) {
    _mm_sfence();
}

void spin_once(void) {
    _mm_pause();
}

#else

void copy_past_cache(void *to, const void *from, size_t bytes, const void *next) {
    (void)next;
    memcpy(to, from, bytes);
}

void finish_copies_past_cache(void) {
}

void spin_once(void) {
}

#endif
