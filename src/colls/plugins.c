#include "colls/plugins.h"

#include "colls/needs.h"
#include "colls/table.h"

#include <gmodule.h>
#include <string.h>

static bool check_names(const struct plugin_row *row, GError **error)
{
    const struct algorithm *algorithm = &row->algorithm;
    g_autofree char *all = g_strjoin(" ", algorithm->name, algorithm->also, NULL);
    g_auto(GStrv) names = g_strsplit(all, " ", -1);

    if (!algorithm->name || !*algorithm->name || strchr(algorithm->name, ' '))
        return refuse(error, "a row needs a name, without spaces");
    for (char **name = names; *name; name++) {
        if (!g_regex_match_simple("^\\w+$", *name, 0, 0))
            return refuse(error, "the name '%s' is not made of letters, digits and underscores", *name);
        if (table_find(row->collective, *name) || strcmp(*name, "all") == 0)
            return refuse(error, "the name %s is taken for %s", *name, table_of(row->collective)->collective);
    }
    return true;
}

static bool check_needs(const struct plugin_row *row, GError **error)
{
    const struct algorithm *algorithm = &row->algorithm;
    const struct table *table = table_of(row->collective);
    const bool lengths_are_private =
        table->traits & UNEVEN && row->collective != COLL_ALLGATHERV && row->collective != COLL_REDUCE_SCATTER;

    if (algorithm->needs & (ON_GPUS | REDUCING_SWITCH))
        return refuse(error, "%s needs ON_GPUS or REDUCING_SWITCH, which are only for NCCL's rows", algorithm->name);
    if (algorithm->needs & EQUAL_BLOCKS && lengths_are_private)
        return refuse(error, "%s needs EQUAL_BLOCKS, which not every rank of %s can tell", algorithm->name,
                      table->collective);
    if (algorithm->needs && !(algorithm->otherwise && table_find(row->collective, algorithm->otherwise)))
        return refuse(error,
                      "%s has .needs, so .otherwise must name a %s algorithm that is built in or comes before it",
                      algorithm->name, table->collective);
    return true;
}

static bool check_row(const struct plugin_row *row, GError **error)
{
    const struct algorithm *algorithm = &row->algorithm;

    if ((unsigned)row->collective >= COLLECTIVE_COUNT)
        return refuse(error, "a row is for collective number %d, which does not exist", (int)row->collective);
    if (!check_names(row, error))
        return false;
    if (!algorithm->run == !algorithm->select)
        return refuse(error, "%s must have one of .run and .select", algorithm->name);
    if (algorithm->needs > ALL_NEEDS || algorithm->takes >= 2 * SHAPE ||
        (unsigned)algorithm->preset.shape >= TREE_SHAPE_COUNT)
        return refuse(error, "%s has a need, a parameter or a shape that this version does not know", algorithm->name);
    return check_needs(row, error);
}

/* Rows are as far apart as they were long when the plug-in was built. Fields added since then are zero. */
static bool add_rows(const char *rows, GError **error)
{
    for (;;) {
        struct plugin_row row = {0};

        memcpy(&row.size, rows, sizeof row.size);
        if (row.size == 0)
            return true;
        if (row.size > sizeof row || row.size < offsetof(struct plugin_row, algorithm.takes))
            return refuse(error, "its rows have %zu bytes, and this version's have %zu; rebuild it, with PLUGIN_ROW",
                          row.size, sizeof row);
        memcpy(&row, rows, row.size);
        if (!check_row(&row, error))
            return false;
        row.algorithm.description = row.algorithm.description ? row.algorithm.description : "from a plug-in";
        table_add(row.collective, &row.algorithm);
        rows += row.size;
    }
}

static bool load(const char *path, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    void *rows = NULL;

    if (!g_file_test(absolute, G_FILE_TEST_IS_REGULAR))
        return refuse(error, "there is no such file");

    GModule *module = g_module_open(absolute, G_MODULE_BIND_LOCAL);
    if (!module)
        return refuse(error, "%s", g_module_error());
    if (!g_module_symbol(module, "collsim_algorithms", &rows))
        return refuse(error, "it does not define collsim_algorithms");
    return add_rows(rows, error);
}

bool plugins_load(char *const *paths, GError **error)
{
    for (; paths && *paths; paths++)
        if (!load(*paths, error)) {
            g_prefix_error(error, "plug-in %s: ", *paths);
            return false;
        }
    return true;
}
