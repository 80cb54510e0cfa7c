#include "base/prefetch.h"
#include "reduce/operations.h"
#include "reduce/reduce.h"

#if defined(__x86_64__)
#include <immintrin.h>
#include <sys/platform/x86.h>
#endif

enum {
    UNCACHED_BYTES = 4 << 20,
    PIECE_BYTES = 256,
    AHEAD_BYTES = 512,
    STREAMS = 5,
};

/* NOLINTBEGIN(bugprone-macro-parentheses,misc-redundant-expression): T is a type, and only a NaN differs from itself */
#define DEFINE_KERNEL(name, T, formula)                                                                                \
    static void name(void *target, const void *left, const void *right, size_t bytes)                                  \
    {                                                                                                                  \
        typedef T __attribute__((aligned(1))) unaligned;                                                               \
        unaligned *results = target;                                                                                   \
        const unaligned *lefts = left;                                                                                 \
        const unaligned *rights = right;                                                                               \
        _Pragma("omp simd") for (size_t i = 0; i < bytes / sizeof(T); i++)                                             \
        {                                                                                                              \
            results[i] = formula(T, lefts[i], rights[i]);                                                              \
        }                                                                                                              \
    }

#define DEFINE_BASELINE(op, type, T, formula) DEFINE_KERNEL(baseline_##op##_##type, T, formula)
#define BASELINE_ENTRY(op, type, T, formula) [REDUCE_##op][REDUCE_##type] = baseline_##op##_##type,
ALL_KERNELS(DEFINE_BASELINE)
static reduce_kernel *const BASELINE[REDUCE_OP_COUNT][REDUCE_TYPE_COUNT] = {ALL_KERNELS(BASELINE_ENTRY)};

/* Long vectors of most types wait for memory from AVX2 on. */
#if defined(__x86_64__)
#define DEFINE_AVX2(op, type, T, formula) __attribute__((target("avx2"))) DEFINE_KERNEL(avx2_##op##_##type, T, formula)
#define AVX2_ENTRY(op, type, T, formula) [REDUCE_##op][REDUCE_##type] = avx2_##op##_##type,
NARROW_KERNELS(DEFINE_AVX2)
static reduce_kernel *const AVX2[REDUCE_OP_COUNT][REDUCE_TYPE_COUNT] = {NARROW_KERNELS(AVX2_ENTRY)};

/* The compiler does not find the instructions that convert binary16, and without them it is a quarter as fast. */
#define DEFINE_F16C(op, formula)                                                                                       \
    __attribute__((target("avx2,f16c"))) static void f16c_##op(void *target, const void *left, const void *right,      \
                                                               size_t bytes)                                           \
    {                                                                                                                  \
        __m128i_u *results = target;                                                                                   \
        const __m128i_u *lefts = left;                                                                                 \
        const __m128i_u *rights = right;                                                                               \
        for (; bytes >= sizeof *results; bytes -= sizeof *results) {                                                   \
            float a[8];                                                                                                \
            float b[8];                                                                                                \
            _mm256_storeu_ps(a, _mm256_cvtph_ps(*lefts++));                                                            \
            _mm256_storeu_ps(b, _mm256_cvtph_ps(*rights++));                                                           \
            _Pragma("omp simd") for (int i = 0; i < 8; i++) a[i] = formula(float, a[i], b[i]);                         \
            *results++ = _mm256_cvtps_ph(_mm256_loadu_ps(a), _MM_FROUND_TO_NEAREST_INT);                               \
        }                                                                                                              \
        avx2_##op##_FLOAT16(results, lefts, rights, bytes);                                                            \
    }
DEFINE_F16C(SUM, ADD)
DEFINE_F16C(PROD, MULTIPLY)

/* Two to a word, so that nothing has to be widened or packed across lanes. Rounding is so much work that these alone
 * gain from AVX-512. The formulas give one NaN, which rounds to bfloat16's. */
#define DEFINE_BFLOAT16_PAIRS(name, instructions, op, formula)                                                         \
    __attribute__((target(instructions))) static void name##_##op(void *target, const void *left, const void *right,   \
                                                                  size_t bytes)                                        \
    {                                                                                                                  \
        typedef uint32_t __attribute__((aligned(1), may_alias)) pair;                                                  \
        pair *results = target;                                                                                        \
        const pair *lefts = left;                                                                                      \
        const pair *rights = right;                                                                                    \
        const size_t count = bytes / sizeof(pair);                                                                     \
        _Pragma("omp simd") for (size_t i = 0; i < count; i++)                                                         \
        {                                                                                                              \
            const float low = formula(float, float_from_bits(lefts[i] << 16), float_from_bits(rights[i] << 16));       \
            const float high =                                                                                         \
                formula(float, float_from_bits(lefts[i] & 0xffff0000), float_from_bits(rights[i] & 0xffff0000));       \
            results[i] = round_off(float_bits(high), 16) << 16 | round_off(float_bits(low), 16);                       \
        }                                                                                                              \
        avx2_##op##_BFLOAT16(results + count, lefts + count, rights + count, bytes % sizeof(pair));                    \
    }
DEFINE_BFLOAT16_PAIRS(paired, "avx2", SUM, ADD)
DEFINE_BFLOAT16_PAIRS(paired, "avx2", PROD, MULTIPLY)
DEFINE_BFLOAT16_PAIRS(wide_paired, "avx512f", SUM, ADD)
DEFINE_BFLOAT16_PAIRS(wide_paired, "avx512f", PROD, MULTIPLY)
#endif
/* NOLINTEND(bugprone-macro-parentheses,misc-redundant-expression) */

reduce_kernel *reduce_baseline_kernel(enum reduce_op op, enum reduce_type type)
{
    return op < REDUCE_OP_COUNT && type < REDUCE_TYPE_COUNT ? BASELINE[op][type] : NULL;
}

reduce_kernel *reduce_host_kernel(enum reduce_op op, enum reduce_type type)
{
    reduce_kernel *const baseline = reduce_baseline_kernel(op, type);

#if defined(__x86_64__)
    /* The compiler's own test would run CPUID as each rank starts, which is slow in a virtual machine. */
    if (baseline && AVX2[op][type] && CPU_FEATURE_ACTIVE(AVX2)) {
        /* Every processor with AVX2 has F16C. */
        if (type == REDUCE_FLOAT16 && (op == REDUCE_SUM || op == REDUCE_PROD))
            return op == REDUCE_SUM ? f16c_SUM : f16c_PROD;
        if (type == REDUCE_BFLOAT16 && op == REDUCE_SUM)
            return CPU_FEATURE_ACTIVE(AVX512F) ? wide_paired_SUM : paired_SUM;
        if (type == REDUCE_BFLOAT16 && op == REDUCE_PROD)
            return CPU_FEATURE_ACTIVE(AVX512F) ? wide_paired_PROD : paired_PROD;
        return AVX2[op][type];
    }
#endif
    return baseline;
}

/* A kernel keeps too few loads in flight, so a long vector goes in pieces that fetch ahead. Its parts take turns, since
 * the processor's own prefetcher runs only so far ahead in each stream. */
void reduce_on_host(enum reduce_op op, enum reduce_type type, void *target, const void *left, const void *right,
                    size_t bytes)
{
    reduce_kernel *const kernel = reduce_host_kernel(op, type);

    if (bytes < UNCACHED_BYTES) {
        kernel(target, left, right, bytes);
        return;
    }

    const size_t piece = PIECE_BYTES - PIECE_BYTES % reduce_type_size(type);
    const size_t part = (bytes - AHEAD_BYTES - PIECE_BYTES) / STREAMS / piece * piece;
    const size_t done = STREAMS * part;
    for (size_t first = 0; first < part; first += piece) {
        for (size_t at = first; at < done; at += part) {
            prefetch((const char *)left + at + AHEAD_BYTES, PIECE_BYTES);
            prefetch((const char *)right + at + AHEAD_BYTES, PIECE_BYTES);
            kernel((char *)target + at, (const char *)left + at, (const char *)right + at, piece);
        }
    }
    kernel((char *)target + done, (const char *)left + done, (const char *)right + done, bytes - done);
}

const char *reduce_op_name(enum reduce_op op)
{
    static const char *const names[] = {"MPI_MAX", "MPI_MIN", "MPI_SUM",  "MPI_PROD", "MPI_LAND",   "MPI_BAND",
                                        "MPI_LOR", "MPI_BOR", "MPI_LXOR", "MPI_BXOR", "MPI_MINLOC", "MPI_MAXLOC"};

    return names[op];
}

const char *reduce_type_name(enum reduce_type type)
{
#define NAME_ENTRY(X, kernels, type, T) [REDUCE_##type] = #T,
    static const char *const names[] = {ALL_TYPES(NAME_ENTRY, )};

    return names[type];
}

size_t reduce_type_size(enum reduce_type type)
{
#define SIZE_ENTRY(X, kernels, type, T) [REDUCE_##type] = sizeof(T),
    static const size_t sizes[] = {ALL_TYPES(SIZE_ENTRY, )};

    return sizes[type];
}
