/* Whether a point fits in this machine's memory. The estimates are on the low side, so that none is refused wrongly. */
#include "base/memory_limit.h"
#include "study/bench.h"
#include "study/report/readable.h"

enum {
    LEAST_BYTES_PER_RANK = 1536,   /* the state of its call, and the used part of its stack */
    LEAST_BYTES_PER_LEAF = 768,    /* of a rooted collective, where most ranks may finish at once */
    LEAST_BYTES_PER_MESSAGE = 512, /* under way: its two ends and its flow */
    LEAST_BYTES_PER_RECEIVE = 176,
    ALWAYS_AVAILABLE = 64 << 20,
};

static bool refuse_need(int ranks, double bytes, const struct memory_limit *limit, const char *advice, GError **error)
{
    return refuse(error, "%d ranks need at least %s, and %s is %s; %s", ranks, readable(bytes, BYTES).text, limit->name,
                  readable(limit->bytes, BYTES).text, advice);
}

static double bytes_in_transfers(const struct sim_setup *setup, const struct bench_point *point)
{
    const struct posted posted = bench_posted_at_once(setup, point);
    const double ranks = setup->ranks;
    const double receives = fmin((double)posted.receives, ranks);
    /* A leaf of a pipeline sends all its segments to an absent parent, although they are never under way together. */
    const double sends =
        fmin((double)posted.sends, table_of(point->collective)->result == ALL_BLOCKS ? ranks : receives);

    return ranks * fmax(sends * LEAST_BYTES_PER_MESSAGE, receives * LEAST_BYTES_PER_RECEIVE);
}

bool bench_check_memory(const struct sim_setup *setup, const struct bench_point *point, GError **error)
{
    const struct table *table = table_of(point->collective);
    const double ranks = setup->ranks;
    const double all_at_once = ranks * ranks * LEAST_BYTES_PER_MESSAGE;
    double need = ranks * (table->traits & ROOTED ? LEAST_BYTES_PER_LEAF : LEAST_BYTES_PER_RANK);

    if (all_at_once < ALWAYS_AVAILABLE)
        return true;

    const struct memory_limit limit = memory_limit();
    if (need > limit.bytes)
        return refuse_need(setup->ranks, need, &limit, "take fewer ranks", error);
    if (point->uneven > 0 && table->input == ALL_BLOCKS && table->result == ALL_BLOCKS)
        need += ranks * ranks * 2 * sizeof(size_t);
    if (need > limit.bytes)
        return refuse_need(setup->ranks, need, &limit, "take fewer ranks, or leave out --uneven", error);
    /* Only a trial tells whether the algorithm talks to all peers at once; that of `automatic` would run in full. */
    if ((table->traits & ROOTED) || need + all_at_once < limit.bytes ||
        g_str_equal(setup->selection.chosen[point->collective].row->name, "automatic"))
        return true;
    need += bytes_in_transfers(setup, point);
    return need < limit.bytes ||
           refuse_need(setup->ranks, need, &limit,
                       "take fewer ranks, or an algorithm with one peer at a time; see collsim list", error);
}
