#include "study/calibrate/thinning.h"

#include "study/calibrate/parameters.h"

#include <math.h>

enum {
    FEWEST_SAMPLES = 4,
    PROBES = 3,
    MOST_RANKS_FOR_EVERY_SIZE = 512, /* of an all-to-all */
    SETUP_MESSAGES = 4,              /* what setting up a rank costs */
    OVERDRAFT = 4,                   /* the fewest samples of a series may take this many times the whole budget */
};

static int compare_sizes(const void *a, const void *b)
{
    const size_t left = (*(const struct sample *const *)a)->bytes;
    const size_t right = (*(const struct sample *const *)b)->bytes;

    return (left > right) - (left < right);
}

/* Spread evenly from the smallest size to the largest. */
static void take_samples(GPtrArray *taken, const struct series *series, guint count)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();

    g_ptr_array_extend(sorted, series->samples, NULL, NULL);
    g_ptr_array_sort(sorted, compare_sizes);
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
    if (taken->len > 0)
        return g_steal_pointer(&taken);
    refuse(error, "no measurements are left; add a smaller run, or raise --effort");
    return NULL;
}

static bool is_huge(const struct series *series)
{
    return series_has(series, ALL_TO_ALL) && series_ranks(series) > MOST_RANKS_FOR_EVERY_SIZE;
}

/* Simulates the samples with these indices. */
static bool predict_some(struct testbed *testbed, const GPtrArray *samples, const GArray *indices,
                         struct prediction *predictions, GError **error)
{
    g_autoptr(GPtrArray) some = g_ptr_array_new();
    g_autofree struct prediction *results = g_new0(struct prediction, indices->len + 1);

    for (guint i = 0; i < indices->len; i++)
        g_ptr_array_add(some, samples->pdata[g_array_index(indices, guint, i)]);
    if (!predict(testbed, &(struct trial){NULL, some, results}, 1, error))
        return false;
    for (guint i = 0; i < indices->len; i++)
        predictions[g_array_index(indices, guint, i)] = results[i];
    return true;
}

static double size_of(const struct series *series, guint index)
{
    return (double)((const struct sample *)series->samples->pdata[index])->bytes;
}

static guint nearest_size(const struct series *series, double bytes)
{
    guint nearest = 0;

    for (guint i = 1; i < series->samples->len; i++)
        if (fabs(log1p(size_of(series, i)) - log1p(bytes)) < fabs(log1p(size_of(series, nearest)) - log1p(bytes)))
            nearest = i;
    return nearest;
}

static bool predict_near(struct testbed *testbed, const struct series *series, const double sizes[2],
                         struct prediction *predictions, GArray *done, GError **error)
{
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(guint));

    for (int i = 0; i < 2; i++) {
        const guint index = nearest_size(series, sizes[i]);

        if (!*predictions[index].ran && (indices->len == 0 || g_array_index(indices, guint, 0) != index))
            g_array_append_val(indices, index);
    }
    g_array_append_vals(done, indices->data, indices->len);
    return predict_some(testbed, series->samples, indices, predictions, error);
}

/* The time is flat for short messages and proportional for long ones, so the ends show where it bends. */
static bool predict_huge(struct testbed *testbed, const struct series *series, struct prediction *predictions,
                         GError **error)
{
    const guint first = nearest_size(series, 0);
    const guint last = nearest_size(series, 0x1p41);
    g_autoptr(GArray) done = g_array_new(FALSE, FALSE, sizeof(guint));

    note("note: %s: an all-to-all on %d ranks is simulated at up to 4 sizes and interpolated between; --every-size "
         "simulates all",
         series->file, series_ranks(series));
    if (!predict_near(testbed, series, (double[]){0, size_of(series, last)}, predictions, done, error))
        return false;

    const double bend = size_of(series, last) * predictions[first].time / fmax(predictions[last].time, 1e-12);
    if (!predict_near(testbed, series, (double[]){bend / 2, bend * 2}, predictions, done, error))
        return false;
    for (guint i = 0; i < series->samples->len; i++) {
        guint below = first;
        guint above = last;

        for (guint j = 0; j < done->len; j++) {
            const guint known = g_array_index(done, guint, j);

            if (size_of(series, known) <= size_of(series, i) && size_of(series, known) > size_of(series, below))
                below = known;
            if (size_of(series, known) >= size_of(series, i) && size_of(series, known) < size_of(series, above))
                above = known;
        }
        predictions[i] = predictions[below];
        if (below == above)
            continue;
        predictions[i].time += (predictions[above].time - predictions[below].time) *
                               (size_of(series, i) - size_of(series, below)) /
                               (size_of(series, above) - size_of(series, below));
        g_strlcpy(predictions[i].ran, "(interpolated)", sizeof predictions[i].ran);
    }
    return true;
}

struct prediction *predict_all(struct testbed *testbed, const GPtrArray *measurements, bool every_size, GError **error)
{
    g_autoptr(GPtrArray) samples = measurements_samples(measurements);
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree struct prediction *predictions = g_new0(struct prediction, samples->len);

    for (guint i = 0; i < samples->len; i++)
        if (every_size || !is_huge(((const struct sample *)samples->pdata[i])->series))
            g_array_append_val(indices, i);
    if (!predict_some(testbed, samples, indices, predictions, error))
        return NULL;
    for (guint i = 0, first = 0; i < measurements->len; i++) {
        const struct series *series = measurements->pdata[i];

        if (!every_size && is_huge(series) && !predict_huge(testbed, series, predictions + first, error))
            return NULL;
        first += series->samples->len;
    }
    return g_steal_pointer(&predictions);
}
