#include "platform/fabric/wiring.h"

#include "platform/cluster_shape.h"
#include "platform/platform.h"

#include <string.h>

static bool read_recipe(struct wiring *wiring, GError **error)
{
    const char *fabric = element_property(wiring->cluster, "collsim/fabric");
    struct recipe *recipe = &wiring->recipe;

    *recipe = (struct recipe){.radix = RADIX_USUAL, .oversubscription = 1};
    wiring->has_recipe = fabric != NULL;
    if (!fabric)
        return !wiring->grows || refuse(error, "collsim/nodes can be auto only with a collsim/fabric to grow by");
    return fabric_from_name(fabric, &recipe->kind, error) &&
           property_integer(wiring->cluster, "collsim/radix", RADIX_LEAST, RADIX_MOST, &recipe->radix, error) &&
           property_number(wiring->cluster, "collsim/oversubscription", &recipe->oversubscription, error) &&
           recipe_check(recipe, error);
}

static bool read_order(struct wiring *wiring, GError **error)
{
    const char *order = element_property(wiring->cluster, "collsim/wiring");
    const bool recipe_by_rail = wiring->has_recipe && wiring->recipe.kind == FABRIC_RAIL;

    wiring->by_rail = order ? strcmp(order, "rail") == 0 : recipe_by_rail;
    if (order && !wiring->by_rail && strcmp(order, "node") != 0)
        return refuse(error, "collsim/wiring is node or rail, not '%s'", order);
    return !wiring->grows || wiring->by_rail == recipe_by_rail ||
           refuse(error, "collsim/wiring %s does not go with collsim/fabric %s", order,
                  FABRIC_NAMES[wiring->recipe.kind]);
}

/* Takes all the nodes that fit, unless their number is set. */
static bool plug_in(struct wiring *wiring, GError **error)
{
    long ports = 0;

    if (!cluster_check(wiring->cluster, &ports, error))
        return false;
    wiring->run = 1;
    if (wiring->by_rail && !element_has(wiring->cluster, "topology", "FAT_TREE"))
        return refuse(error, "collsim/wiring rail needs topology=\"FAT_TREE\"");
    if (wiring->by_rail)
        wiring->run = (int)g_ascii_strtoll(strchr(element_get(wiring->cluster, "topo_parameters"), ';') + 1, NULL, 10);

    const int room = (int)(ports / ((long)wiring->run * wiring->nics)) * wiring->run;
    if (!wiring->nodes && (long)room * wiring->nics != ports)
        return refuse(error, "nodes with %d NICs would use %d of the %ld ports; set collsim/nodes if that is meant",
                      wiring->nics, room * wiring->nics, ports);
    if (wiring->nodes > room)
        return refuse(error, "collsim/nodes is %d, but the %ld ports take %d nodes with %d NICs", wiring->nodes, ports,
                      room, wiring->nics);
    wiring->nodes = wiring->nodes ? wiring->nodes : room;
    return true;
}

/* The attributes count, as they do for SimGrid, so an edit of the recipe alone must not pass unremarked. */
static bool compare_with_recipe(const struct wiring *wiring, GError **error)
{
    const char *topology = element_get(wiring->cluster, "topology");
    const char *parameters = element_get(wiring->cluster, "topo_parameters");
    struct shape shape;

    if (!wiring->has_recipe || !wiring->nodes)
        return true;
    if (!recipe_shape(&wiring->recipe, wiring->nodes, wiring->nics, &shape, error))
        return false;
    if (strcmp(topology ? topology : "FLAT", shape.topology) != 0 ||
        strcmp(parameters ? parameters : "", shape.parameters) != 0)
        note("note: the cluster's attributes count, not its recipe, which would give radical=\"0-%d\" topology=\"%s\" "
             "topo_parameters=\"%s\"",
             shape.ports - 1, shape.topology, shape.parameters);
    return true;
}

bool wiring_read(struct wiring *wiring, xmlNode *cluster, int nics, GError **error)
{
    *wiring = (struct wiring){.cluster = cluster, .nics = nics};
    wiring->grows = g_strcmp0(element_property(cluster, "collsim/nodes"), "auto") == 0;
    if (!read_recipe(wiring, error) || !read_order(wiring, error))
        return false;
    return wiring->grows || (property_integer(cluster, "collsim/nodes", 1, PLATFORM_MAX_HOSTS, &wiring->nodes, error) &&
                             compare_with_recipe(wiring, error) && plug_in(wiring, error));
}

bool wiring_resize(struct wiring *wiring, int nodes, GError **error)
{
    struct shape shape;

    if (!recipe_shape(&wiring->recipe, nodes, wiring->nics, &shape, error))
        return false;

    g_autofree char *radical =
        g_strdup_printf("%d-%ld", wiring->first_number, (long)wiring->first_number + shape.ports - 1);
    element_set(wiring->cluster, "radical", radical);
    element_set(wiring->cluster, "topology", shape.topology);
    element_set(wiring->cluster, "topo_parameters", shape.parameters);
    wiring->nodes = nodes;
    wiring->oversubscription = shape.oversubscription;
    return plug_in(wiring, error);
}
