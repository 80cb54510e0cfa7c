#include "study/calibrate/thinning.h"

#include "study/calibrate/parameters.h"
#include "study/order.h"

#include <math.h>

enum {
    FEWEST_SAMPLES = 4,
    PROBES = 3,
    SETUP_MESSAGES = 4, /* what setting up a rank costs */
    OVERDRAFT = 4,      /* the fewest samples of a series may take this many times the whole budget */
};

static int compare_samples(const void *a, const void *b)
{
    return order_of((double)(*(const struct sample *const *)a)->bytes,
                    (double)(*(const struct sample *const *)b)->bytes);
}

/* Spread evenly from the smallest size to the largest. */
static void take_samples(GPtrArray *taken, const struct series *series, guint count)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();

    g_ptr_array_extend(sorted, series->samples, NULL, NULL);
    g_ptr_array_sort(sorted, compare_samples);
    count = MIN(count, sorted->len);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(taken, sorted->pdata[lround((double)i * (sorted->len - 1) / MAX(count - 1, 1))]);
}

/* The messages for one sample of each series, from a few of them. An all-to-all may be too large even for that. */
static double *probe_costs(struct testbed *testbed, const GPtrArray *measurements, double limit, GError **error)
{
    g_autofree double *costs = g_new0(double, measurements->len);
    g_autoptr(GPtrArray) probes = g_ptr_array_new();

    for (guint i = 0; i < measurements->len; i++) {
        const struct series *series = measurements->pdata[i];

        if (series_has(series, ALL_TO_ALL) && pow(series_ranks(series), 2) > limit)
            costs[i] = INFINITY;
        else
            take_samples(probes, series, PROBES);
    }

    g_autofree struct prediction *predictions = g_new0(struct prediction, probes->len + 1);
    if (!predict(testbed, &(struct trial){NULL, probes, predictions}, 1, error))
        return NULL;
    for (guint i = 0, probe = 0; i < measurements->len; i++) {
        const struct series *series = measurements->pdata[i];

        for (; probe < probes->len && ((struct sample *)probes->pdata[probe])->series == series; probe++)
            costs[i] += (predictions[probe].messages + SETUP_MESSAGES * (series_ranks(series) + 8)) /
                        MIN(PROBES, series->samples->len);
    }
    return g_steal_pointer(&costs);
}

/* Every series gets its fewest samples. Then the one that has cost least so far gets another, while the budget lasts.
 */
static void share_out(const GPtrArray *measurements, const double *costs, double messages, guint *counts)
{
    for (guint i = 0; i < measurements->len; i++) {
        const guint fewest = MIN(FEWEST_SAMPLES, ((struct series *)measurements->pdata[i])->samples->len);

        counts[i] = costs[i] * FEWEST_SAMPLES > OVERDRAFT * messages ? 0 : fewest;
    }
    for (;;) {
        guint next = measurements->len;
        double spent = 0;

        for (guint i = 0; i < measurements->len; i++) {
            const bool has_more = counts[i] > 0 && counts[i] < ((struct series *)measurements->pdata[i])->samples->len;

            /* One large series must not starve the small ones. */
            spent += counts[i] ? fmin(counts[i] * costs[i], messages / 2) : 0;
            if (has_more && (counts[i] + 1) * costs[i] <= messages &&
                (next == measurements->len || (counts[i] + 1) * costs[i] < (counts[next] + 1) * costs[next]))
                next = i;
        }
        if (next == measurements->len || spent + costs[next] > messages)
            return;
        counts[next]++;
    }
}

GPtrArray *thin_samples(struct testbed *testbed, const GPtrArray *measurements, double messages, GError **error)
{
    g_autofree double *costs = probe_costs(testbed, measurements, OVERDRAFT * messages / FEWEST_SAMPLES, error);
    g_autofree guint *counts = g_new0(guint, measurements->len);
    g_autoptr(GPtrArray) taken = g_ptr_array_new();

    if (!costs)
        return NULL;
    share_out(measurements, costs, messages, counts);
    for (guint i = 0; i < measurements->len; i++) {
        const struct series *series = measurements->pdata[i];

        take_samples(taken, series, counts[i]);
        if (counts[i] == 0)
            note("note: %s: %s on %d ranks is left out: it takes too long to simulate, unless --effort is higher",
                 series->file, experiment_name(&series->experiment), series_ranks(series));
    }
    return g_steal_pointer(&taken);
}
