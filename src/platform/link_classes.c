/* Each link's class, latency and name, which only costs and explanations need. */
#include "platform/inside.h"

#include <string.h>

const char *const LINK_CLASS_NAMES[LINK_CLASSES] = {
    [LINK_NIC] = "nic",         [LINK_UPLINK] = "uplink", [LINK_MEMORY] = "memory", [LINK_GPU_MEMORY] = "gpu-memory",
    [LINK_SOCKETS] = "sockets", [LINK_PCIE] = "pcie",     [LINK_NVLINK] = "nvlink", [LINK_XGMI] = "xgmi",
};

bool link_class_from_name(const char *name, enum link_class *link_class, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (enum link_class known = 0; known < LINK_CLASSES; known++) {
        if (strcmp(name, LINK_CLASS_NAMES[known]) == 0) {
            *link_class = known;
            return true;
        }
        g_string_append_printf(names, " %s", LINK_CLASS_NAMES[known]);
    }
    return refuse(error, "'%s' is no class of link; the valid ones are%s", name, names->str);
}

static enum link_class regular_class(const struct regular *regular, int link)
{
    if (link == regular->link_count - 1 && regular->loopback.bandwidth > 0)
        return LINK_MEMORY;
    return regular_link_tier(regular, link) == 0 ? LINK_NIC : LINK_UPLINK;
}

/* The classes that <link> elements state, by the names that SimGrid gives to their directions. */
static GHashTable *stated_classes(const struct document *document)
{
    static const char *const suffixes[] = {"", "_UP", "_DOWN"};
    GHashTable *classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (xmlNode *element = xmlDocGetRootElement(document->xml); element; element = element_next(element)) {
        const char *stated = element_is(element, "link") ? element_property(element, "collsim/kind") : NULL;

        for (size_t i = 0; stated && i < G_N_ELEMENTS(suffixes); i++)
            g_hash_table_insert(classes, g_strconcat(element_get(element, "id"), suffixes[i], NULL), (void *)stated);
    }
    return classes;
}

static const char *bridged_name(struct platform *platform, int link)
{
    if (!platform->link_names)
        platform->link_names = bridge_link_names(platform->bridge);
    return platform->link_names[link];
}

/* The link at one end of a route is the host's own, and so is the next if that one is only its limiter. */
static void mark_end(struct platform *platform, struct link_traits *traits, const struct route *route, int hop,
                     int step)
{
    traits[route->links[hop]].link_class = LINK_NIC;
    if (route->length > 1 && strstr(bridged_name(platform, route->links[hop]), "limiter"))
        traits[route->links[hop + step]].link_class = LINK_NIC;
}

static void classify_by_routes(struct platform *platform, struct link_traits *traits)
{
    const int hosts = bridge_host_count(platform->bridge);
    struct route route;

    for (int host = 0; host < hosts; host++)
        if (bridge_route(platform->bridge, host, host, &route, NULL) && route.length == 1)
            traits[route.links[0]].link_class = LINK_MEMORY;
    for (int host = 0; host < hosts && hosts > 1; host++)
        if (bridge_route(platform->bridge, host, (host + 1) % hosts, &route, NULL) && route.length > 0) {
            mark_end(platform, traits, &route, 0, 1);
            mark_end(platform, traits, &route, route.length - 1, -1);
        }
}

static void describe_bridged(struct platform *platform, struct link_traits *traits)
{
    g_autoptr(GHashTable) stated = stated_classes(platform->document);

    for (int link = 0; link < platform->fabric_links; link++) {
        /* SimGrid names so the links of a torus, and those of a dragonfly's hosts. */
        const bool at_host = strstr(bridged_name(platform, link), "_link_from_");

        traits[link] =
            (struct link_traits){(float)bridge_link_latency(platform->bridge, link), at_host ? LINK_NIC : LINK_UPLINK};
    }
    classify_by_routes(platform, traits);
    for (int link = 0; link < platform->fabric_links; link++) {
        const char *name = g_hash_table_lookup(stated, bridged_name(platform, link));

        if (name)
            link_class_from_name(name, &traits[link].link_class, NULL);
    }
}

static div_t node_and_lane(const struct platform *platform, int link)
{
    return div(link - platform->fabric_links, (int)platform->type->lanes->len);
}

const struct link_traits *platform_link_traits(struct platform *platform)
{
    if (platform->link_traits)
        return platform->link_traits;

    struct link_traits *traits = g_new0(struct link_traits, (size_t)platform_link_count(platform));
    if (!platform->is_regular)
        describe_bridged(platform, traits);
    for (int link = 0; link < platform->fabric_links && platform->is_regular; link++)
        traits[link] = (struct link_traits){(float)regular_link_latency(&platform->regular, link),
                                            regular_class(&platform->regular, link)};
    for (int link = platform->fabric_links; link < platform->first_memory_link; link++) {
        const struct lane *lane = node_lane(platform->type, node_and_lane(platform, link).rem);

        traits[link] = (struct link_traits){(float)lane->latency, lane->link_class};
    }
    for (int link = platform->first_memory_link; link < platform_link_count(platform); link++)
        traits[link] = (struct link_traits){0, LINK_MEMORY};
    return platform->link_traits = traits;
}

const char *platform_link_class(struct platform *platform, int link)
{
    return LINK_CLASS_NAMES[platform_link_traits(platform)[link].link_class];
}

static char *lane_name(const struct platform *platform, div_t place)
{
    const struct lane *lane = node_lane(platform->type, place.rem);

    if (!lane->element)
        return g_strdup_printf("node-%d.loopback", place.quot);

    const bool is_split = element_has(lane->element, "sharing_policy", "SPLITDUPLEX");
    const bool is_second = place.rem > 0 && lane[-1].element == lane->element;
    const char *way = is_second ? "/down" : "/up";
    return g_strdup_printf("node-%d.%s%s", place.quot, element_get(lane->element, "id"), is_split ? way : "");
}

char *platform_link_name(struct platform *platform, int link)
{
    if (link >= platform->first_memory_link) {
        const int host = (link - platform->first_memory_link) * platform_hosts_per_node(platform);

        return g_strconcat(platform_host_name(platform, host), ".memory", NULL);
    }
    if (link >= platform->fabric_links)
        return lane_name(platform, node_and_lane(platform, link));
    return platform->is_regular ? regular_link_name(&platform->regular, link) : g_strdup(bridged_name(platform, link));
}
