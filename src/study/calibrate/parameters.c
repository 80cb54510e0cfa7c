#include "study/calibrate/parameters.h"

#include "colls/table.h"

#include <math.h>

/* clang-format off */
#define COST(from, to) .least = (from), .most = (to)
#define RATE(from, to) .is_rate = true, COST(from, to)

const struct fittable FITTABLES[] = {
#include "study/calibrate/parameters.def"
    {0},
};
/* clang-format on */

bool series_has(const struct series *series, unsigned aspects)
{
    const struct experiment *experiment = &series->experiment;
    unsigned own = experiment->benchmark == NCCL_TESTS ? BY_NCCL : BY_MPI;

    own |= experiment->on_gpus ? GPU_BUFFERS : HOST_BUFFERS;
    own |= series_nodes(series) > 1 ? BETWEEN_NODES : 0;
    own |= series_ranks(series) > series_nodes(series) ? INSIDE_NODES : 0;
    own |= experiment->pattern == COLLECTIVE_CALL ? COLLECTIVES : PAIRS;
    own |= table_of(experiment->collective)->traits & REDUCES ? REDUCTIONS : 0;
    own |= g_str_has_prefix(experiment_name(experiment), "alltoall") ? ALL_TO_ALL : NOT_ALL_TO_ALL;
    return (own & aspects) == aspects;
}

static GStrv keys_of(const struct fittable *fittable)
{
    g_autofree char *joined = g_strjoin(" ", fittable->key, fittable->with, NULL);

    return g_strsplit(joined, " ", -1);
}

double fittable_value(const struct fittable *fittable, const struct settings *settings)
{
    if (setting_key_named(fittable->key)->kind != SETTING_COSTS)
        return settings_number(settings, fittable->key);

    g_auto(GStrv) keys = keys_of(fittable);
    double largest = 0;
    for (char **key = keys; *key; key++) {
        const struct piecewise table = settings_table(settings, *key);

        largest = fmax(largest, piecewise_at(&table, 1));
    }
    return largest;
}

enum dimension fittable_dimension(const struct fittable *fittable)
{
    const struct setting_key *key = setting_key_named(fittable->key);

    return key->kind == SETTING_COSTS ? SECONDS : key->dimension;
}

bool fittable_is_set(const struct fittable *fittable, const struct settings *settings)
{
    g_auto(GStrv) keys = keys_of(fittable);
    bool is_set = false;

    for (char **key = keys; *key; key++)
        is_set |= settings_has(settings, *key);
    return is_set;
}

/* The time per byte stays, and each piece's constant becomes `constant * scale + shift`. */
static char *assign_table(const char *key, struct piecewise table, double scale, double shift)
{
    GString *text = g_string_new(key);

    for (int i = 0; i < MAX(table.count, 1); i++)
        g_string_append_printf(text, "%c%.0f:%.5g:%.15g", i ? ';' : ':', fmax(table.pieces[i].above, 0),
                               table.pieces[i].constant * scale + shift, table.pieces[i].per_byte);
    return g_string_free(text, FALSE);
}

void fittable_assign(const struct fittable *fittable, const struct settings *settings, double value, GPtrArray *changes)
{
    const double old = fittable_value(fittable, settings);
    const double scale = old > 0 ? value / old : 1;
    const double shift = old > 0 ? 0 : value;
    g_auto(GStrv) keys = keys_of(fittable);

    for (char **name = keys; *name; name++) {
        const struct setting_key *key = setting_key_named(*name);

        if (key->kind == SETTING_COSTS)
            g_ptr_array_add(changes, assign_table(*name, settings_table(settings, *name), scale, shift));
        else
            g_ptr_array_add(changes, g_strdup_printf(key->dimension == BYTES ? "%s:%.0f" : "%s:%.5g", *name,
                                                     settings_number(settings, *name) * scale + shift));
    }
}
