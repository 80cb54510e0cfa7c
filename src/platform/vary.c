/* Applies the settings that change the hardware, after the file is read and before the links are numbered. */
#include "platform/export/facts.h"

#include <string.h>

static bool refuse_without_node_type(const struct platform *platform, const char *key, GError **error)
{
    return refuse(error, "%s: %s has no node type, so it does not say what is inside a node", key, platform->name);
}

/* The copy follows the original, and has the suffix on its id. */
static xmlNode *duplicate(xmlNode *element, const char *attribute, int copy)
{
    xmlNode *twin = xmlAddNextSibling(element, xmlCopyNode(element, 1));
    g_autofree char *name = g_strdup_printf("%s+%d", element_get(element, attribute), copy);

    element_set(twin, attribute, name);
    return twin;
}

static xmlNode *find_link(xmlNode *zone, const char *name)
{
    xmlNode *child = xmlFirstElementChild(zone);

    while (child && !(element_is(child, "link") && element_has(child, "id", name)))
        child = xmlNextElementSibling(child);
    return child;
}

/* The new route has a link of its own next to the new NIC. */
static void duplicate_route(xmlNode *route, bool from_nic, int copy)
{
    xmlNode *twin = duplicate(route, from_nic ? "src" : "dst", copy);
    xmlNode *hop = from_nic ? xmlFirstElementChild(twin) : xmlLastElementChild(twin);
    g_autofree char *name = g_strdup_printf("%s+%d", element_get(hop, "id"), copy);

    if (!find_link(route->parent, name))
        duplicate(find_link(route->parent, element_get(hop, "id")), "id", copy);
    element_set(hop, "id", name);
}

static void discard(xmlNode *element)
{
    xmlUnlinkNode(element);
    xmlFreeNode(element);
}

/* Leaves `count` NICs, which may be none, where there is this one. */
static void multiply_nic(xmlNode *nic, int count)
{
    const char *name = element_get(nic, "id");

    for (xmlNode *route = xmlFirstElementChild(nic->parent), *next = NULL; route; route = next) {
        const bool from_nic = element_has(route, "src", name);

        next = xmlNextElementSibling(route);
        if (!element_is(route, "route") || (!from_nic && !element_has(route, "dst", name)))
            continue;
        for (int copy = count - 1; copy > 0; copy--)
            duplicate_route(route, from_nic, copy);
        if (count == 0)
            discard(route);
    }
    for (int copy = count - 1; copy > 0; copy--)
        duplicate(nic, "id", copy);
    if (count == 0)
        discard(nic);
}

/* NICs are taken out, or doubled, evenly over the node. */
static bool vary_nics(struct platform *platform, GError **error)
{
    const struct node_type *old = platform->type;
    const int wanted = platform->variation.nics;

    if (!wanted || (wanted == 1 && !old && platform->is_regular))
        return true;
    if (!old)
        return refuse_without_node_type(platform, "fabric/nics", error);

    const int present = old->counts[PART_NIC];
    const struct lane loopback = *node_lane(old, (int)old->lanes->len - 1);
    xmlNode *zone = node_part(old, 0)->element->parent;
    for (int nic = 0; nic < present; nic++)
        multiply_nic((xmlNode *)node_part(old, node_host_count(old) + nic)->element,
                     ((nic + 1) * wanted + present - 1) / present - (nic * wanted + present - 1) / present);
    node_type_free(platform->type);
    platform->type = node_type_read(platform->document, zone, &loopback, error);
    if (!platform->type)
        return blame_key("fabric/nics", error);
    g_array_unref(platform->nodes.parts);
    platform->nodes.parts = g_array_ref(platform->type->parts);
    return true;
}

static bool vary_gpu_links(struct platform *platform, GError **error)
{
    struct node_type *type = platform->type;

    if (platform->variation.gpu_link_rate <= 0)
        return true;
    if (!type)
        return refuse_without_node_type(platform, "fabric/gpu-link-rate", error);
    if (facts_gpu_link_total(type) <= 0)
        return refuse(error, "fabric/gpu-link-rate: %s has neither NVLink nor XGMI", platform->name);

    const double factor = platform->variation.gpu_link_rate / facts_gpu_link_total(type);
    for (guint i = 0; i < type->lanes->len; i++)
        if (facts_is_gpu_class(node_lane(type, (int)i)->link_class))
            g_array_index(type->lanes, struct lane, i).link.bandwidth *= factor;
    for (guint i = 0; i < type->edges->len; i++)
        if (facts_is_gpu_link(type, node_edge(type, i)))
            g_array_index(type->edges, struct edge, i).bandwidth *= factor;
    return true;
}

static bool vary_nic_rate(struct platform *platform, GError **error)
{
    if (platform->variation.nic_rate <= 0)
        return true;

    xmlNode *cluster = facts_cluster(platform);
    g_autofree char *rate = g_strdup_printf("%.17gBps", platform->variation.nic_rate);
    if (!cluster)
        return refuse(error, "fabric/nic-rate: %s is not one <cluster>, so its links have no one rate", platform->name);
    element_set(cluster, "bw", rate);
    platform->regular.cable.bandwidth = platform->variation.nic_rate;
    return true;
}

/* The first key that asks for another shape than the cluster has, or NULL. */
static const char *reshaping_key(const struct platform *platform, int nodes)
{
    const struct variation *variation = &platform->variation;

    if (variation->kind != FABRIC_KINDS)
        return "fabric/kind";
    if (variation->radix)
        return "fabric/radix";
    if (variation->oversubscription > 0)
        return "fabric/oversubscription";
    if (platform->type && platform_node_nics(platform) != platform->wiring.nics)
        return "fabric/nics";
    if (!variation->nodes || (!platform->type && !platform->is_regular))
        return variation->nodes ? "fabric/nodes" : NULL;
    return platform->wiring.has_recipe || variation->nodes > nodes ? "fabric/nodes" : NULL;
}

static bool vary_recipe(struct platform *platform, const char *key, GError **error)
{
    const struct variation *variation = &platform->variation;
    struct wiring *wiring = &platform->wiring;
    struct recipe *recipe = &wiring->recipe;
    const char *topology = element_get(wiring->cluster, "topology");

    if (variation->kind == FABRIC_KINDS && !wiring->has_recipe && topology && strcmp(topology, "FLAT") != 0)
        return refuse(error, "%s: %s spells out the shape of its fabric; add fabric/kind to build a new one", key,
                      platform->name);
    if (variation->kind != FABRIC_KINDS)
        recipe->kind = variation->kind;
    if (recipe->kind == FABRIC_FLAT || recipe->kind == FABRIC_TORUS)
        recipe->oversubscription = 1;
    if (variation->oversubscription > 0)
        recipe->oversubscription = variation->oversubscription;
    if (variation->radix && recipe->kind == FABRIC_TORUS)
        return refuse(error, "fabric/radix: a torus has no switches");
    if (variation->radix)
        recipe->radix = variation->radix;
    if (recipe->kind != FABRIC_FLAT && element_get(wiring->cluster, "bb_bw") &&
        g_ascii_strtod(element_get(wiring->cluster, "bb_bw"), NULL) > 0)
        return refuse(error, "%s: %s has a backbone, which only a flat fabric can have", key, platform->name);
    wiring->has_recipe = true;
    wiring->by_rail = recipe->kind == FABRIC_RAIL;
    wiring->nics = platform_node_nics(platform);
    return recipe_check(recipe, error) || blame_key("fabric/oversubscription", error);
}

static bool reshape(struct platform *platform, const char *key, int nodes, GError **error)
{
    struct wiring *wiring = &platform->wiring;

    if (!platform->type && !platform->is_regular)
        return refuse(error, "%s: %s is neither a cluster of a node type nor one plain <cluster>", key, platform->name);
    if (!platform->type)
        *wiring = (struct wiring){.cluster = facts_cluster(platform),
                                  .first_number = platform->regular.first_number,
                                  .recipe = {FABRIC_FLAT, RADIX_USUAL, 1}};
    if (!vary_recipe(platform, key, error))
        return false;
    wiring->grows = wiring->grows && !platform->variation.nodes;
    if (!wiring->grows && !wiring_resize(wiring, nodes, error))
        return blame_key(key, error);
    if (platform->type)
        return true;
    if (!regular_read(&platform->regular, wiring->cluster))
        return refuse(error, "%s: the fabric would have too many cables", key);
    platform->document->host_count = platform->regular.ports;
    return true;
}

bool platform_vary(struct platform *platform, GError **error)
{
    const int present = platform->type ? platform->nodes.count : platform->regular.hosts;
    const int nodes = platform->variation.nodes ? platform->variation.nodes : present;

    if (!vary_nics(platform, error) || !vary_gpu_links(platform, error) || !vary_nic_rate(platform, error))
        return false;

    const char *key = reshaping_key(platform, present);
    if (key && !reshape(platform, key, nodes, error))
        return false;
    if (platform->type)
        platform->nodes.count = nodes;
    else
        platform->regular.hosts = nodes;
    return true;
}

bool platform_vary_routing(struct platform *platform, GError **error)
{
    const struct variation *variation = &platform->variation;

    if (variation->routing == ROUTING_STATIC)
        return true;
    if (!platform->is_regular)
        return refuse(error, "fabric/routing: the routes of %s are SimGrid's, which has one for each pair of hosts",
                      platform->name);
    return regular_choose_routing(&platform->regular, variation->routing, variation->seed, error) ||
           blame_key("fabric/routing", error);
}
