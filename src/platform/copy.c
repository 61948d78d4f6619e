/* Streaming stores on x86-64, and plain copies elsewhere. */
#include "platform/copy.h"

#include <stdint.h>
#include <string.h>
#include <sys/param.h>

enum { LINE = 64 };

/* Enough lines for the hardware's prefetcher to take over. */
enum { PREFETCH_BYTES = 512 };

void prefetch_start(const void *address, size_t bytes) {
    for (size_t at = 0; at < MIN(bytes, PREFETCH_BYTES); at += LINE)
        __builtin_prefetch((const char *)address + at, 0, 2);
}

#ifdef __x86_64__
#include <immintrin.h>

/* Partial lines at either end cost more than streaming saves on anything shorter. */
enum { LEAST_STREAMED_BYTES = 512 };

__attribute__((target("avx"))) static void stream_lines(char *to, const char *from, size_t bytes) {
    for (size_t at = 0; at < bytes; at += LINE) {
        const __m256i *source = (const __m256i *)(from + at);
        __m256i low = _mm256_loadu_si256(source), high = _mm256_loadu_si256(source + 1);
        _mm256_stream_si256((__m256i *)(to + at), low);
        _mm256_stream_si256((__m256i *)(to + at) + 1, high);
    }
}

void copy_past_cache(void *to, const void *from, size_t bytes) {
    if (bytes < LEAST_STREAMED_BYTES || !__builtin_cpu_supports("avx")) {
        memcpy(to, from, bytes);
        return;
    }
    size_t head = -(uintptr_t)to % LINE;
    size_t tail = head + (bytes - head) / LINE * LINE;
    memcpy(to, from, head);
    stream_lines((char *)to + head, (const char *)from + head, tail - head);
    memcpy((char *)to + tail, (const char *)from + tail, bytes - tail);
}

void finish_copies_past_cache(void) {
    _mm_sfence();
}

void spin_once(void) {
    _mm_pause();
}

#else

void copy_past_cache(void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
}

void finish_copies_past_cache(void) {
}

void spin_once(void) {
}

#endif
