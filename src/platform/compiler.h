/* What the code asks of the compiler beyond C11. */
#ifndef PLATFORM_COMPILER_H
#define PLATFORM_COMPILER_H

/* Unoptimised builds leave these as calls, which a debugger can step into. */
#ifdef __OPTIMIZE__
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE static inline
#endif
/* GCC would otherwise have callers load such a function's arguments, even on paths that skip it. */
#if __has_attribute(noipa)
#define NEVER_INLINE __attribute__((noipa))
#else
#define NEVER_INLINE __attribute__((noinline))
#endif
/* A function that is also compiled for these x86 instruction sets. The loader picks one, which
 * happens too early for the thread sanitizer. */
#if defined __x86_64__ && defined __OPTIMIZE__ && !defined __SANITIZE_THREAD__
#define ALSO_FOR(...) __attribute__((target_clones(__VA_ARGS__, "default")))
#else
#define ALSO_FOR(...)
#endif
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
/* Lets other files of the library reach a variable without the global offset table. */
#define INTERNAL __attribute__((visibility("hidden")))
/* Reached without a function call. The loader has little such room, so keep these few and small. */
#define FAST_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
