#include "platform/what_if.h"

#include "base/random.h"
#include "platform/inside.h"
#include "platform/placement.h"

#include <string.h>

enum {
    ROUTES_TRIED = 4096
};

const struct variation *platform_variation(const struct platform *platform)
{
    return &platform->variation;
}

const GArray *what_if_slow_links(const struct platform *platform)
{
    return platform->slow_links;
}

const GArray *what_if_second_nodes(const struct platform *platform)
{
    return platform->second_nodes;
}

double platform_oversubscription(const struct platform *platform)
{
    return platform->wiring.oversubscription;
}

bool what_if_slow_rank(const struct platform *platform, int ranks, int *rank, GError **error)
{
    const struct variation *variation = &platform->variation;

    *rank = variation->slow_rank;
    if (*rank == RANDOM_RANK)
        *rank = draw_below(ranks, variation->seed, 0, FOR_SLOW_RANK);
    return *rank < ranks || refuse(error, "what-if/slow-rank: %d is not one of %d ranks", *rank, ranks);
}

/* Without the direction. */
static char *cable_name(char *link_name)
{
    static const char *const directions[] = {"/up", "/down", "_UP", "_DOWN"};

    for (size_t i = 0; i < G_N_ELEMENTS(directions); i++)
        if (g_str_has_suffix(link_name, directions[i])) {
            link_name[strlen(link_name) - strlen(directions[i])] = '\0';
            break;
        }
    return link_name;
}

static int endpoint_of(const struct platform *platform, const GArray *slots, int rank, bool on_gpu)
{
    const int place = placement_host(slots, rank);
    const int gpu = on_gpu ? platform_default_gpu(platform, place, rank) : -1;

    return gpu < 0 ? place : platform_gpu_host(platform, platform_host_node(platform, place), gpu);
}

/* LINK_CLASSES stands for the fabric. */
static bool is_of_class(struct platform *platform, int link, enum link_class wanted)
{
    const enum link_class actual = platform_link_traits(platform)[link].link_class;

    return wanted == LINK_CLASSES ? actual == LINK_NIC || actual == LINK_UPLINK : actual == wanted;
}

/* Draws pairs of ranks, every other one of them neighbours, until their route has such a link. */
static char *draw_cable(struct platform *platform, const GArray *slots, int ranks, enum link_class wanted,
                        GError **error)
{
    const uint32_t seed = platform->variation.seed;
    const bool on_gpus = wanted != LINK_MEMORY && wanted != LINK_SOCKETS;

    for (int i = 0; i < ROUTES_TRIED; i++) {
        const int from = draw_below(ranks, seed, i, FOR_SLOW_LINK);
        const int to = i % 2 ? (from + i / 2 % 16) % ranks : draw_below(ranks, seed, i, FOR_SLOW_LINK - 1);
        const struct route *borrowed = platform_route(platform, endpoint_of(platform, slots, from, on_gpus),
                                                      endpoint_of(platform, slots, to, on_gpus), NULL);
        if (!borrowed || borrowed->length == 0)
            continue;

        const int link = borrowed->links[draw_below(borrowed->length, seed, i, FOR_SLOW_LINK - 2)];
        if (is_of_class(platform, link, wanted))
            return cable_name(platform_link_name(platform, link));
    }
    refuse(error, "what-if/slow-link: no route between the ranks has a link of %s%s",
           wanted == LINK_CLASSES ? "the fabric" : "class ", wanted == LINK_CLASSES ? "" : LINK_CLASS_NAMES[wanted]);
    return NULL;
}

/* In a pool, only one of the cables is slow. */
static void slow_down(struct platform *platform, int number)
{
    const int tier = platform->is_regular ? regular_link_tier(&platform->regular, number) : -1;
    const double width = tier < 0 ? 1 : platform->regular.tiers[tier].width;

    g_array_index(platform->links, struct link, number).bandwidth *=
        (width - 1 + 1 / platform->variation.link_slowdown) / width;
    g_array_append_val(platform->slow_links, number);
}

bool what_if_slow_link(struct platform *platform, const GArray *slots, int ranks, GError **error)
{
    const char *given = platform->variation.slow_link;
    enum link_class wanted = LINK_CLASSES;

    if (!given || platform->slow_links->len > 0)
        return true;

    const bool drawn = g_ascii_strcasecmp(given, "random") == 0 || link_class_from_name(given, &wanted, NULL);
    g_autofree char *name = drawn ? draw_cable(platform, slots, ranks, wanted, error) : g_strdup(given);
    if (!name)
        return false;
    for (int link = 0; link < platform_link_count(platform); link++) {
        g_autofree char *own = platform_link_name(platform, link);

        if (strcmp(own, name) == 0 || strcmp(cable_name(own), name) == 0)
            slow_down(platform, link);
    }
    if (platform->slow_links->len > 0)
        return true;

    g_autofree char *example = cable_name(platform_link_name(platform, platform->fabric_links / 2));
    link_class_from_name(given, &wanted, error);
    g_prefix_error(error, "what-if/slow-link: %s has no link of that name (one is %s), and ", platform->name, example);
    return false;
}
