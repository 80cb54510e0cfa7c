/* Whether a point fits in this machine's memory. The estimates are on the low side, so that none is refused wrongly. */
#include "study/bench.h"
#include "study/report/readable.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    LEAST_BYTES_PER_RANK = 5 << 10, /* a page of stack, and the state of its call */
    MOST_BYTES_PER_PAIR = 1 << 10,  /* of ranks, with a message under way */
    HEAP_NOISE = 128 << 10,         /* from the sizes in which pools grow */
};

struct limit {
    double bytes;
    const char *name;
};

static struct limit memory_limit(void)
{
    struct limit limit = {(double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), "this machine's memory"};
    struct rlimit addresses;
    g_autofree char *text = NULL;

    if (getrlimit(RLIMIT_AS, &addresses) == 0 && (double)addresses.rlim_cur < limit.bytes)
        limit = (struct limit){(double)addresses.rlim_cur, "ulimit -v"};
    if (g_file_get_contents("/sys/fs/cgroup/memory.max", &text, NULL, NULL) && g_ascii_isdigit(*text) &&
        g_ascii_strtod(text, NULL) < limit.bytes)
        limit = (struct limit){g_ascii_strtod(text, NULL), "the container's memory limit"};
    return limit;
}

static bool refuse_need(int ranks, double bytes, const struct limit *limit, const char *advice, GError **error)
{
    return refuse(error, "%d ranks need at least %s, and %s is %s; %s", ranks, readable(bytes, BYTES).text, limit->name,
                  readable(limit->bytes, BYTES).text, advice);
}

bool bench_check_memory(const struct sim_setup *setup, const struct bench_point *point, GError **error)
{
    const double ranks = setup->ranks;

    if (ranks * ranks * MOST_BYTES_PER_PAIR < 0x1p28)
        return true;

    const struct limit limit = memory_limit();
    if (ranks * LEAST_BYTES_PER_RANK > limit.bytes)
        return refuse_need(setup->ranks, ranks * LEAST_BYTES_PER_RANK, &limit, "take fewer ranks", error);
    /* A trial of `automatic` would run all its candidates in full. */
    if (ranks * ranks * MOST_BYTES_PER_PAIR < limit.bytes ||
        g_str_equal(setup->selection.chosen[point->collective].row->name, "automatic"))
        return true;

    /* Only a trial tells whether the algorithm keeps something for each peer: what does one more rank cost? */
    const double with_one = bench_heap_with(setup, point, 1);
    const double per_rank = (bench_heap_with(setup, point, 3) - with_one) / 2;
    const double need = ranks * (per_rank + LEAST_BYTES_PER_RANK);
    return per_rank < HEAP_NOISE || need < limit.bytes ||
           refuse_need(setup->ranks, need, &limit,
                       point->uneven > 0
                           ? "take fewer ranks, or leave out --uneven"
                           : "take fewer ranks, or an algorithm with one peer at a time, such as pair or ring",
                       error);
}
