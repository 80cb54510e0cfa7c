/* Hashed routes are shortest paths through the same switches as SimGrid's routes, and spread evenly over them. */
#include "platform/fabric/regular.h"

enum {
    LONGEST = 32,
    SEEDS = 100,
};

static const struct fabric {
    const char *topology;
    const char *parameters;
    const char *radical;
} FABRICS[] = {
    {"FAT_TREE", "2;4,4;1,4;1,1", "0-15"},
    {"FAT_TREE", "3;3,2,4;1,3,2;1,1,1", "0-23"},
    {"TORUS", "4,3,4", "0-47"},
    {"TORUS", "5,6", "0-29"},
};

static xmlNode *read_fabric(const struct fabric *fabric, struct regular *regular)
{
    const char *const attributes[][2] = {
        {"id", "c"},
        {"prefix", "n"},
        {"suffix", ""},
        {"radical", fabric->radical},
        {"speed", "1f"},
        {"bw", "1GBps"},
        {"lat", "1us"},
        {"topology", fabric->topology},
        {"topo_parameters", fabric->parameters},
    };
    xmlNode *cluster = xmlNewNode(NULL, (const xmlChar *)"cluster");

    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        element_set(cluster, attributes[i][0], attributes[i][1]);
    g_assert_true(regular_read(regular, cluster));
    return cluster;
}

/* A link stands for the place where it ends, so its other direction stands for where it starts. Places are merged as
 * routes show them to be one; those of the hosts follow the links. */
static int place_of(const int *merged, int place)
{
    while (merged[place] != place)
        place = merged[place];
    return place;
}

static int follow(const struct regular *regular, int pair, int *merged, int *loads)
{
    int links[LONGEST];
    const div_t ends = div(pair, regular->hosts);
    const struct route route = regular_route(regular, ends.quot, ends.rem, links);
    int at = regular->link_count + ends.quot;

    g_assert_cmpint(route.length, <=, regular->longest_route);
    for (int hop = 0; hop <= route.length; hop++) {
        const int start = hop < route.length ? links[hop] ^ 1 : regular->link_count + ends.rem;

        if (loads)
            g_assert_cmpint(place_of(merged, at), ==, place_of(merged, start));
        merged[place_of(merged, at)] = place_of(merged, start);
        at = hop < route.length ? links[hop] : at;
        if (loads && hop < route.length)
            loads[at]++;
    }
    return route.length;
}

static void test_fabric(const void *data)
{
    struct regular regular;
    xmlNode *cluster = read_fabric(data, &regular);
    const int pairs = regular.hosts * regular.hosts;
    const int places = regular.link_count + regular.hosts;
    g_autofree int *merged = g_new0(int, (size_t)places);
    g_autofree int *loads = g_new0(int, (size_t)places);
    g_autofree int *lengths = g_new0(int, (size_t)pairs);

    for (int place = 0; place < places; place++)
        merged[place] = place;
    for (int pair = 0; pair < pairs; pair++)
        lengths[pair] = follow(&regular, pair, merged, NULL);
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_assert_true(regular_choose_routing(&regular, ROUTING_ECMP, seed, NULL));
        for (int pair = 0; pair < pairs; pair++)
            g_assert_cmpint(follow(&regular, pair, merged, loads), <=, lengths[pair]);
    }
    for (int link = 0; link < regular.link_count; link += 2)
        g_assert_cmpfloat_with_epsilon(loads[link], loads[link + 1], 0.15 * loads[link]);
    for (int host = 1; host < regular.hosts; host++)
        g_assert_cmpint(place_of(merged, regular.link_count + host), !=, place_of(merged, regular.link_count));
    xmlFreeNode(cluster);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FABRICS); i++) {
        g_autofree char *name = g_strdup_printf("/paths/%zu", i);

        g_test_add_data_func(name, &FABRICS[i], test_fabric);
    }
    return g_test_run();
}
