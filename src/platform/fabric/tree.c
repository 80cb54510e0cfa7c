/* Fat trees, and the single switch. Tier t of a tree joins level t to the next, and level 0 is the hosts. */
#include "platform/fabric/topology.h"

#include <limits.h>

struct level {
    int tier;
    int children; /* of a switch above */
    int parents;  /* of a switch below */
    int cables;   /* between the two */
    int hosts_below;
    int copies; /* switches below that have the same hosts under them */
};

static struct level level_with(const struct regular *regular, int tier, int hosts_below, int copies)
{
    const int *numbers = regular->numbers + 1 + tier;
    const ptrdiff_t levels = regular->numbers[0];

    return (struct level){tier, numbers[0], numbers[levels], numbers[2 * levels], hosts_below, copies};
}

static struct level lowest_level(const struct regular *regular)
{
    return level_with(regular, 0, 1, 1);
}

static struct level level_above(const struct regular *regular, const struct level *level)
{
    return level_with(regular, level->tier + 1, level->hosts_below * level->children, level->copies * level->parents);
}

static struct level level_at(const struct regular *regular, int tier)
{
    struct level level = lowest_level(regular);

    while (level.tier < tier)
        level = level_above(regular, &level);
    return level;
}

static double uplinks_of_subtree(const struct level *level)
{
    return (double)level->copies * level->parents * level->cables;
}

static bool lay_out_tree(struct regular *regular)
{
    const bool pooled = regular->routing == ROUTING_ADAPTIVE;
    double most_uplinks = 1;

    regular->longest_route = 2 * regular->numbers[0];
    for (int tier = 0; tier < regular->numbers[0] && most_uplinks <= INT_MAX; tier++) {
        const struct level level = level_at(regular, tier);
        const int subtrees = regular->ports / level.hosts_below;
        const double uplinks = uplinks_of_subtree(&level);

        most_uplinks = MAX(most_uplinks, uplinks);
        if (!regular_add_tier(regular, subtrees * (pooled ? 1 : uplinks), pooled ? uplinks : 1))
            return false;
    }
    return most_uplinks <= INT_MAX;
}

/* The cable on an upward port of the switch that is over `host`, in the given copy. */
static void take_cable(struct trip *trip, const struct level *level, int host, int copy, int port, bool down)
{
    const int subtree = host / level->hosts_below;
    const int cable = trip->regular->routing == ROUTING_ADAPTIVE
                          ? subtree
                          : (subtree * level->copies + copy) * level->parents * level->cables + port;

    trip_take(trip, level->tier, cable, down);
}

/* Static routing is destination-mod-k (Zahavi, 2010), as in SimGrid 3.32: the destination's digits choose the way up.
 */
static void cross_tree(struct trip *trip)
{
    const bool hashes = trip->regular->routing == ROUTING_ECMP;
    struct level climbed[REGULAR_MAX_TIERS];
    struct level *level = climbed;
    int digits = trip->destination;
    int copy = 0;

    for (*level = lowest_level(trip->regular);; level++) {
        const int ports = level->parents * level->cables;
        const int port = hashes ? trip_hash(trip, level->tier, ports) : digits % ports;
        const int hosts_above = level->hosts_below * level->children;

        take_cable(trip, level, trip->source, copy, port, false);
        copy += port % level->parents * level->copies;
        digits /= level->parents;
        if (trip->source / hosts_above == trip->destination / hosts_above)
            break;
        level[1] = level_above(trip->regular, level);
    }
    for (int down_port = INT_MAX;; level--) {
        const int child = trip->destination / level->hosts_below % level->children;
        /* Of parallel cables SimGrid takes the first whose port is past the one taken above, else the source's. */
        int cable = down_port < child ? 0 : MIN((down_port - child) / level->children, level->cables) + 1;

        if (hashes)
            cable = trip_hash(trip, REGULAR_MAX_TIERS + level->tier, level->cables);
        else if (cable >= level->cables)
            cable = trip->source % level->cables;
        down_port = child + cable * level->children;
        take_cable(trip, level, trip->destination, copy % level->copies, copy / level->copies + cable * level->parents,
                   true);
        copy %= level->copies;
        if (level == climbed)
            break;
    }
}

static char *name_tree_cable(const struct regular *regular, int tier, int cable)
{
    const struct level level = level_at(regular, tier);
    const bool pooled = regular->routing == ROUTING_ADAPTIVE;
    const div_t place = div(cable, pooled ? 1 : level.parents * level.cables);
    g_autofree char *below = tier == 0   ? regular_host_name(regular, place.quot)
                             : tier == 1 ? g_strdup_printf("leaf-%d", place.quot)
                                         : g_strdup_printf("level%d-%d", tier, place.quot);

    if (tier == 0 && level.parents * level.cables == 1)
        return g_steal_pointer(&below);
    return pooled ? g_strconcat(below, ".uplinks", NULL) : g_strdup_printf("%s.uplink-%d", below, place.rem);
}

/* A tree draws one cable between two switches where a buyer would lay several to fewer, full switches. */
static struct hardware count_tree(const struct regular *regular, const bool *used, int radix)
{
    struct hardware hardware = {0};

    for (int tier = 0; tier < regular->tier_count; tier++) {
        const struct level level = level_at(regular, tier);
        const long cables = count_used_runs(regular, used, level.hosts_below) * (long)uplinks_of_subtree(&level);
        const long parts_above = count_used_runs(regular, used, level.hosts_below * level.children);
        const long drawn = parts_above * level.copies * level.parents;
        const int ports_down = tier + 1 == regular->tier_count ? radix : radix / 2;

        hardware.cables += cables;
        hardware.switch_ports += tier == 0 ? cables : 2 * cables;
        hardware.switches += tier == 0 || !radix ? drawn : MAX(divide_up(cables, ports_down), parts_above);
    }
    return hardware;
}

const struct topology TREE_TOPOLOGY = {"FAT_TREE", lay_out_tree, cross_tree, name_tree_cable, count_tree};

static bool lay_out_flat(struct regular *regular)
{
    regular->longest_route = 3;
    return regular_add_tier(regular, regular->ports, 1);
}

static void cross_switch(struct trip *trip)
{
    const struct regular *regular = trip->regular;

    trip_take(trip, 0, trip->source, false);
    if (regular->backbone.bandwidth > 0) {
        trip->links[trip->route.length++] = regular->cable_links;
        trip->route.latency += regular->backbone_latency;
    }
    if (trip->source != trip->destination || regular->lanes == 2)
        trip_take(trip, 0, trip->destination, true);
}

static char *name_flat_cable(const struct regular *regular, int tier G_GNUC_UNUSED, int cable)
{
    return regular_host_name(regular, cable);
}

/* A switch with more ports than the radix is bought as a tree that does not block. */
static struct hardware count_flat(const struct regular *regular, const bool *used, int radix)
{
    const long ports = count_used_runs(regular, used, 1);
    struct hardware hardware = {1, ports, ports};

    for (long reach = radix; radix && reach < ports; reach *= radix / 2) {
        hardware.switches += divide_up(ports, radix / 2) + (reach == radix ? divide_up(ports, radix) - 1 : 0);
        hardware.switch_ports += 2 * ports;
        hardware.cables += ports;
    }
    return hardware;
}

const struct topology FLAT_TOPOLOGY = {"FLAT", lay_out_flat, cross_switch, name_flat_cable, count_flat};
