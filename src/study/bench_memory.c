/* Whether a point fits in this machine's memory. The estimates are on the low side, so that none is refused wrongly. */
#include "study/bench.h"
#include "study/report/readable.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    LEAST_BYTES_PER_RANK = 1536,   /* the state of its call, and the used part of its stack */
    LEAST_BYTES_PER_MESSAGE = 512, /* under way: its two ends and its flow */
    ALWAYS_AVAILABLE = 64 << 20,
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
    const struct table *table = table_of(point->collective);
    const double ranks = setup->ranks;
    const double all_at_once = ranks * ranks * LEAST_BYTES_PER_MESSAGE;
    double need = ranks * LEAST_BYTES_PER_RANK;

    if (all_at_once < ALWAYS_AVAILABLE)
        return true;

    const struct limit limit = memory_limit();
    if (need > limit.bytes)
        return refuse_need(setup->ranks, need, &limit, "take fewer ranks", error);
    if (point->uneven > 0 && table->input == ALL_BLOCKS && table->result == ALL_BLOCKS)
        need += ranks * ranks * 2 * sizeof(size_t);
    if (need > limit.bytes)
        return refuse_need(setup->ranks, need, &limit, "take fewer ranks, or leave out --uneven", error);
    /* Only a trial tells whether the algorithm talks to all peers at once; that of `automatic` would run in full. */
    if (table->result != ALL_BLOCKS || need + all_at_once < limit.bytes ||
        g_str_equal(setup->selection.chosen[point->collective].row->name, "automatic"))
        return true;
    need += ranks * fmin((double)bench_sends_at_once(setup, point), ranks) * LEAST_BYTES_PER_MESSAGE;
    return need < limit.bytes ||
           refuse_need(setup->ranks, need, &limit,
                       "take fewer ranks, or an algorithm with one peer at a time, such as pair or ring", error);
}
