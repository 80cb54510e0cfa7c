/* What NCCL finds out when a communicator is made: its rings, their NICs and rates, and what the hardware can do. */
#include "network/costs.h"
#include "sim/collectives/member.h"
#include "sim/collectives/ring_search.h"

#include <string.h>

enum {
    MOST_RINGS_IN_A_NODE = 12,
    LEAST_CHANNELS = 4,
    MOST_CHANNELS_IN_A_NODE = 32,
};

/* The nominal rate of NVLink for which NCCL starts one more pair of channels. */
static const double PAIR_RATE[] = {[VOLTA] = 25e9, [AMPERE] = 25e9, [HOPPER] = 37.5e9, [BLACKWELL] = 56e9};

struct survey {
    struct platform *platform;
    const struct nccl_costs *costs;
    struct nccl_graph *graph;
};

/* The ranks of one node. */
struct locals {
    int node;
    int count;
    const int *ranks;
};

static struct locals locals_of(const struct nccl_graph *graph, int node)
{
    const int *start = &graph->locality->starts[node];

    return (struct locals){node, start[1] - start[0], graph->locality->ranks + start[0]};
}

static int distance(const struct survey *survey, int rank, int nic)
{
    return platform_nic_distance(survey->platform, survey->graph->hosts[rank], nic);
}

/* Those that are as near to one of the ranks as any NIC is. Returns their number. */
static int near_nics(const struct survey *survey, struct locals locals, int nics[NCCL_MAX_RINGS])
{
    int count = 0;

    for (int nic = 0; nic < platform_node_nics(survey->platform) && count < NCCL_MAX_RINGS; nic++)
        for (int i = 0; i < locals.count; i++) {
            const int rank = locals.ranks[i];
            const int nearest = platform_host_nic(survey->platform, survey->graph->hosts[rank]);

            if (distance(survey, rank, nic) <= distance(survey, rank, nearest)) {
                nics[count++] = nic;
                break;
            }
        }
    return count;
}

/* The place of the rank that is nearest to the NIC, and of equals the least used, looking from the one after `skipped`
 * and leaving that out. Counts the use. */
static int place_near(const struct survey *survey, struct locals locals, int nic, int skipped, int *uses)
{
    int best = -1;

    for (int shift = 1; shift <= locals.count; shift++) {
        const int place = (skipped + shift) % locals.count;
        const int farther =
            best < 0 ? -1 : distance(survey, locals.ranks[place], nic) - distance(survey, locals.ranks[best], nic);

        if ((place != skipped || locals.count == 1) && (farther < 0 || (farther == 0 && uses[place] < uses[best])))
            best = place;
    }
    uses[best]++;
    return best;
}

static void store_way(struct nccl_graph *graph, struct locals locals, int ring, const int *way)
{
    const int start = graph->locality->starts[locals.node];

    for (int i = 0; i < locals.count; i++) {
        graph->order[ring * graph->size + start + i] = locals.ranks[way[i]];
        graph->places[ring * graph->size + locals.ranks[way[i]]] = start + i;
    }
}

static struct ring_search *search_new(const struct survey *survey, struct locals locals, GError **error)
{
    int hosts[RING_SEARCH_MAX_HOSTS];
    const int count = MIN(locals.count, RING_SEARCH_MAX_HOSTS);

    for (int i = 0; i < count; i++)
        hosts[i] = survey->graph->hosts[locals.ranks[i]];
    return ring_search_new(survey->platform, hosts, count, error);
}

/* Ranks beyond what a search takes follow on in their order. */
static bool lay_rings(const struct survey *survey, struct locals locals, GError **error)
{
    struct nccl_graph *graph = survey->graph;
    const struct locals searched = {locals.node, MIN(locals.count, RING_SEARCH_MAX_HOSTS), locals.ranks};
    g_autoptr(RingSearch) search = search_new(survey, locals, error);
    g_autofree int *way = g_new(int, (size_t)locals.count);
    int nics[NCCL_MAX_RINGS] = {0};
    const int nic_count = near_nics(survey, locals, nics);
    int entries[RING_SEARCH_MAX_HOSTS] = {0};
    int exits[RING_SEARCH_MAX_HOSTS] = {0};

    if (!search)
        return false;
    for (int i = searched.count; i < locals.count; i++)
        way[i] = i;
    for (int ring = 0; ring < graph->rings; ring++) {
        const int nic = nics[ring % MAX(nic_count, 1)];
        const bool closed = graph->locality->nodes == 1;
        const int first = closed ? 0 : place_near(survey, searched, nic, -1, entries);
        const int last = closed ? CLOSED_RING : place_near(survey, searched, nic, first, exits);
        const double rate = ring_search_add(search, first, last, way);

        graph->link_rate = MIN(graph->link_rate, rate);
        graph->nics[ring * graph->locality->nodes + locals.node] = nic;
        store_way(graph, locals, ring, way);
    }
    graph->on_nvlink &= ring_search_on_nvlink(search);
    return true;
}

static bool are_alike(const struct nccl_graph *graph, struct locals a, struct locals b)
{
    for (int i = 0; a.count == b.count && i < a.count; i++)
        if (graph->memories[a.ranks[i]] != graph->memories[b.ranks[i]])
            return false;
    return a.count == b.count;
}

static void copy_rings(struct nccl_graph *graph, struct locals locals, int model_node)
{
    const struct locality *locality = graph->locality;
    const int start = locality->starts[model_node];
    g_autofree int *way = g_new(int, (size_t)locals.count);

    for (int ring = 0; ring < graph->rings; ring++) {
        for (int i = 0; i < locals.count; i++)
            way[i] = locality->place_of[ring_rank(graph, ring, start + i)] - start;
        store_way(graph, locals, ring, way);
        graph->nics[ring * locality->nodes + locals.node] = graph->nics[ring * locality->nodes + model_node];
    }
}

/* The fewest that carry the most. 0 after an error. */
static int rings_in_one_node(const struct survey *survey, GError **error)
{
    g_autoptr(RingSearch) search = search_new(survey, locals_of(survey->graph, 0), error);
    int way[RING_SEARCH_MAX_HOSTS];
    int best = 0;
    double most = 0;

    for (int rings = 1; search && rings <= MOST_RINGS_IN_A_NODE; rings++) {
        const double total = rings * ring_search_add(search, 0, CLOSED_RING, way);

        if (total > 1.01 * most) {
            best = rings;
            most = total;
        }
    }
    return best;
}

/* The node with the fewest NICs decides. */
static int rings_between_nodes(const struct survey *survey)
{
    const struct nccl_graph *graph = survey->graph;
    int nics[NCCL_MAX_RINGS];
    int rings = NCCL_MAX_RINGS;

    for (int node = 0; node < graph->locality->nodes; node++)
        if (node == 0 || !are_alike(graph, locals_of(graph, node), locals_of(graph, node - 1))) {
            const int count = near_nics(survey, locals_of(graph, node), nics);

            rings = CLAMP(count, 1, rings);
        }
    return rings;
}

static struct flow_request hop_from(const struct nccl_graph *graph, int ring, int node, struct flow_hints *hints)
{
    const int nodes = graph->locality->nodes;
    const int end = graph->locality->starts[node + 1];

    hints->route = (struct route_choice){.by_nics = true,
                                         .source_nic = graph->nics[ring * nodes + node],
                                         .destination_nic = graph->nics[ring * nodes + (node + 1) % nodes]};
    return (struct flow_request){.source = graph->hosts[ring_rank(graph, ring, end - 1)],
                                 .destination = graph->hosts[ring_rank(graph, ring, end)],
                                 .bytes = MODEL_ENVELOPE_BYTES,
                                 .hints = hints};
}

/* The rate is that from the first node to the second. Like NCCL, it knows nothing of sharing inside the fabric. */
static bool measure_network(const struct survey *survey, GError **error)
{
    struct nccl_graph *graph = survey->graph;
    const struct link_traits *traits = platform_link_traits(survey->platform);
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
    struct flow_hints hints = {0};

    for (int node = 0; node < graph->locality->nodes; node++)
        for (int ring = 0; ring < (node == 0 ? graph->rings : 1); ring++) {
            const struct flow_request hop = hop_from(graph, ring, node, &hints);
            const struct route *route =
                platform_flow_route(survey->platform, hop.source, hop.destination, &hints.route, error);

            if (!route)
                return false;
            if (ring == 0)
                graph->route_latency += costs_price(survey->platform, &hop, route).wait / graph->locality->nodes;
            for (int i = 0; node == 0 && i < route->length; i++) {
                void *link = GINT_TO_POINTER(route->links[i]);
                const int sharing = GPOINTER_TO_INT(g_hash_table_lookup(uses, link)) + 1;

                if (traits[route->links[i]].link_class != LINK_UPLINK)
                    g_hash_table_insert(uses, link, GINT_TO_POINTER(sharing));
                graph->network_rate =
                    fmin(graph->network_rate, usable_bandwidth(survey->platform, route->links[i]) / sharing);
            }
        }
    return true;
}

/* A GPU whose platform does not say counts as an A100. */
static enum gpu_generation generation_of(const struct gpu *gpu)
{
    const int major = gpu && gpu->capability_major > 0 ? gpu->capability_major : 8;

    return (enum gpu_generation)CLAMP(major - 7, VOLTA, BLACKWELL);
}

/* The number of links from one host to another; 0 if there is no route, which a message would then report. */
static int route_length(struct platform *platform, int from, int to, int *first_link)
{
    const struct route *route = platform_route(platform, from, to, NULL);

    if (first_link)
        *first_link = route && route->length > 0 ? route->links[0] : -1;
    return route ? route->length : 0;
}

/* A GPU reaches the others by one bundle of NVLinks, and a second leads on from there. */
static bool has_nvswitch(struct platform *platform, int node)
{
    const int gpus = platform_node_gpus(platform, node);
    int common = -1;

    for (int gpu = 1; gpu < gpus; gpu++) {
        int link = -1;

        if (route_length(platform, platform_gpu_host(platform, node, 0), platform_gpu_host(platform, node, gpu),
                         &link) != 2 ||
            platform_link_traits(platform)[link].link_class != LINK_NVLINK || (gpu > 1 && link != common))
            return false;
        common = link;
    }
    return gpus > 2;
}

/* LL128 needs its 128 bytes written in order, which NVLink and PCIe switches do and a processor may not. */
static bool suits_ll128(const struct survey *survey)
{
    const struct nccl_graph *graph = survey->graph;
    const int head = graph->hosts[ring_head(graph, 0, 0)];
    const int socket = platform_host_socket(survey->platform, head);

    if (!graph->on_nvlink || graph->locality->nodes == 1 || head == socket)
        return graph->on_nvlink && head != socket;
    return platform_nic_distance(survey->platform, head, graph->nics[0]) <
           route_length(survey->platform, head, socket, NULL) +
               platform_nic_distance(survey->platform, socket, graph->nics[0]);
}

/* NCCL runs each channel that it has found twice. */
static int channels_of(const struct nccl_graph *graph)
{
    const double pairs = round(graph->rings * graph->link_rate / PAIR_RATE[graph->generation]);
    const bool by_links = graph->locality->nodes == 1 && graph->on_nvlink;

    return MAX(2 * graph->rings,
               by_links ? (int)CLAMP(2 * pairs, LEAST_CHANNELS, MOST_CHANNELS_IN_A_NODE) : LEAST_CHANNELS);
}

static void place_ranks(struct nccl_graph *graph, const struct member *member)
{
    const struct sim_setup *setup = &member->sim->setup;
    g_autofree int *memories = usual_gpu_memories(setup->platform, setup->slots, setup->ranks, NULL);

    graph->hosts = g_new(int, (size_t)graph->size);
    graph->memories = g_new(int, (size_t)graph->size);
    for (int rank = 0; rank < graph->size; rank++) {
        const int world_rank = communicator_world_rank(member->instance->communicator, rank);
        const int place = sim_host_of(member->sim, world_rank);

        graph->memories[rank] = memories ? memories[world_rank] : HOST_MEMORY;
        graph->hosts[rank] = memories ? platform_gpu_host(setup->platform, platform_host_node(setup->platform, place),
                                                          memories[world_rank] - FIRST_GPU_MEMORY)
                                      : place;
    }
}

static bool find_rings(const struct survey *survey, GError **error)
{
    struct nccl_graph *graph = survey->graph;
    const int nodes = graph->locality->nodes;

    graph->rings = survey->costs->rings;
    if (graph->rings == 0)
        graph->rings = nodes == 1 ? rings_in_one_node(survey, error) : rings_between_nodes(survey);
    if (graph->rings == 0)
        return false;
    graph->order = g_new(int, (size_t)graph->rings *(size_t)graph->size);
    graph->places = g_new(int, (size_t)graph->rings *(size_t)graph->size);
    graph->nics = g_new(int, (size_t)graph->rings *(size_t)nodes);
    for (int node = 0; node < nodes; node++)
        if (node > 0 && are_alike(graph, locals_of(graph, node), locals_of(graph, node - 1)))
            copy_rings(graph, locals_of(graph, node), node - 1);
        else if (!lay_rings(survey, locals_of(graph, node), error))
            return false;
    return nodes == 1 || measure_network(survey, error);
}

bool member_survey(struct member *member)
{
    struct nccl_graph *graph = g_new(struct nccl_graph, 1);
    const struct survey survey = {member->sim->setup.platform, &member->sim->model->collectives.nccl, graph};

    *graph = (struct nccl_graph){.locality = member_locality(member),
                                 .size = member->instance->communicator->size,
                                 .on_nvlink = true,
                                 .amd_hosts = survey.costs->amd_hosts,
                                 .link_rate = INFINITY,
                                 .network_rate = INFINITY};
    member->wants_survey = false;
    member->instance->communicator->nccl_graph = graph;
    place_ranks(graph, member);
    if (!find_rings(&survey, &member->sim->failure))
        return false;
    graph->generation = generation_of(platform_host_gpu(survey.platform, graph->hosts[0]));
    graph->channels = channels_of(graph);
    graph->protocols = survey.costs->protocols;
    if (graph->protocols == 0)
        graph->protocols = 1U << NCCL_LL | 1U << NCCL_SIMPLE | (suits_ll128(&survey) ? 1U << NCCL_LL128 : 0);
    graph->switch_reduces =
        survey.costs->nvls == NVLS_ALWAYS || (survey.costs->nvls == NVLS_AUTO && graph->generation >= HOPPER &&
                                              has_nvswitch(survey.platform, member_node(member, 0)));
    return true;
}

void nccl_graph_free(struct nccl_graph *graph)
{
    g_free(graph->order);
    g_free(graph->places);
    g_free(graph->nics);
    g_free(graph->hosts);
    g_free(graph->memories);
    g_free(graph);
}
