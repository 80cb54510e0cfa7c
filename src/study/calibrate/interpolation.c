#include "study/calibrate/interpolation.h"

#include "study/calibrate/parameters.h"

#include <math.h>

enum {
    MOST_RANKS_FOR_EVERY_SIZE = 512 /* of an all-to-all */
};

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
