/* The native engine: a flow waits out its latency, then moves its bytes at the rate that sharing gives it. */
#include "base/heap.h"
#include "base/list.h"
#include "base/pointers.h"
#include "base/pool.h"
#include "base/prefetch.h"
#include "network/costs.h"
#include "network/network.h"
#include "network/sharing.h"

#include <string.h>

enum {
    INLINE_USAGES = 10,    /* GPU to GPU through a fat tree of three levels */
    FLOWS_IN_CACHE = 1024, /* with their links; fewer need no prefetching */
};

static const double CROSSTRAFFIC_WEIGHT = 0.05;

struct flow {
    struct claim claim;
    struct heap_node node;
    bool moving;
    double bandwidth_factor;
    double speed;      /* bytes per second since `settled_at` */
    double bytes_left; /* at `settled_at` */
    double settled_at;
    double finish; /* the heap may hold an earlier time, which is corrected when it comes up */
    void *token;
    struct usage inline_usages[INLINE_USAGES];
};

struct native {
    struct network network;
    struct platform *platform;
    const struct model *model;
    const struct link *links;
    const struct link_traits *traits; /* NULL unless the model has costs */
    struct sharing *sharing;
    struct heap events;
    uint64_t started;
    struct pool flows;
    struct pointers departing;
};

static struct native *native_of(struct network *network)
{
    return CONTAINER_OF(network, struct native, network);
}

static void reserve_usages(struct flow *flow, int count)
{
    struct claim *claim = &flow->claim;

    if (count <= INLINE_USAGES)
        return;

    struct usage *usages = g_new(struct usage, (size_t)count);
    memcpy(usages, claim->usages, (size_t)claim->usage_count * sizeof *usages);
    if (claim->usages != flow->inline_usages)
        g_free(claim->usages);
    claim->usages = usages;
}

static struct usage *usage_of(struct claim *claim, int link)
{
    for (int i = 0; i < claim->usage_count; i++)
        if (claim->usages[i].link == link)
            return &claim->usages[i];
    return NULL;
}

/* Returns the highest rate that the route's links could give to this flow alone. `marks` has a bit for each link that
 * the flow uses already, modulo 64, which spares most searches. */
static double use_route(const struct native *native, struct flow *flow, const struct route *route, double weight,
                        double bytes, uint64_t *marks)
{
    struct claim *claim = &flow->claim;
    const struct link *links = native->links;
    const struct link_traits *traits = native->traits;
    double cap = INFINITY;

    reserve_usages(flow, claim->usage_count + route->length);
    for (const int *hop = route->links, *end = hop + route->length; hop < end; hop++) {
        const int link = *hop;
        const uint64_t mark = UINT64_C(1) << (link & 63);
        double bandwidth = links[link].bandwidth;
        double load = weight;

        if (traits) {
            const double cost = costs_load(&native->model->costs, traits[link].link_class, bandwidth, bytes);

            bandwidth /= cost;
            load *= cost;
        }
        cap = MIN(cap, bandwidth);
        if (links[link].fat_pipe)
            continue;

        struct usage *usage = *marks & mark ? usage_of(claim, link) : NULL;
        if (usage)
            usage->weight += load;
        else
            claim->usages[claim->usage_count++] = (struct usage){.link = link, .weight = load};
        *marks |= mark;
    }
    return cap / weight;
}

static double penalty_of(const struct native *native, const struct route *route)
{
    double penalty = route->latency;

    /* Latency decides the shares of TCP, and not those of memory. */
    if (route->latency <= 0 || native->model->costs.memory_bandwidth > 0)
        return 1;
    for (int hop = 0; hop < route->length && native->model->weight_s > 0; hop++)
        penalty += native->model->weight_s / native->links[route->links[hop]].bandwidth;
    return penalty;
}

static void release(struct native *native, struct flow *flow)
{
    if (flow->claim.usages != flow->inline_usages)
        g_free(flow->claim.usages);
    pool_give(&native->flows, flow);
}

static bool start(struct network *network, const struct flow_request *request, GError **error)
{
    struct native *native = native_of(network);
    const struct model *model = native->model;
    const struct route *route = flow_route(native->platform, request, error);

    if (!route)
        return false;

    struct flow *flow = pool_take(&native->flows);
    const double bytes = flow_wire_bytes(request);
    const double penalty = penalty_of(native, route);
    const double latency = route->latency;
    flow->claim = (struct claim){.share = 1 / penalty, .usages = flow->inline_usages};
    uint64_t marks = 0;
    double cap = use_route(native, flow, route, 1, bytes, &marks);
    double wait = latency * piecewise_at(&model->latency_factors, bytes);
    if (native->traits || request->hints) {
        const struct price price = costs_price(native->platform, request, route);

        cap = MIN(cap, price.rate_cap);
        wait = price.wait;
    }
    if (latency > 0)
        cap = MIN(cap, model->tcp_window / (2 * latency));
    flow->bandwidth_factor = piecewise_at(&model->bandwidth_factors, bytes);
    if (network->on_start)
        network->on_start(network->watcher, request,
                          &(struct flow_facts){route, wait, bytes / (cap * flow->bandwidth_factor)});
    if (model->crosstraffic) {
        route = platform_route(native->platform, request->destination, request->source, error);
        if (!route) {
            release(native, flow);
            return false;
        }
        const double return_cap = use_route(native, flow, route, CROSSTRAFFIC_WEIGHT, bytes, &marks);
        cap = MIN(cap, return_cap);
    }
    flow->claim.ceiling = cap * penalty;
    flow->moving = false;
    flow->speed = 0;
    flow->bytes_left = bytes;
    flow->finish = network->now + wait;
    flow->settled_at = network->now;
    flow->token = request->token;
    heap_push(&native->events, &flow->node, flow->finish, native->started++);
    return true;
}

static void change_speed(struct claim *claim, void *data)
{
    struct native *native = data;
    struct flow *flow = CONTAINER_OF(claim, struct flow, claim);
    const double now = native->network.now;

    flow->bytes_left -= flow->speed * (now - flow->settled_at);
    flow->settled_at = now;
    flow->speed = claim_rate(claim) * flow->bandwidth_factor;
    flow->finish = now + MAX(flow->bytes_left, 0) / flow->speed;
    if (!flow->moving)
        heap_push(&native->events, &flow->node, flow->finish, native->started++);
    else if (flow->finish < heap_time_of(&native->events, &flow->node))
        heap_reschedule(&native->events, &flow->node, flow->finish);
    flow->moving = true;
}

static double next_event_time(struct native *native)
{
    while (native->events.count > 0) {
        struct flow *flow = CONTAINER_OF(native->events.first->node, struct flow, node);

        if (flow->finish <= heap_first_time(&native->events))
            break;
        heap_reschedule(&native->events, &flow->node, flow->finish);
    }
    return heap_first_time(&native->events);
}

static void prefetch_events(const struct native *native)
{
    struct heap_node *later = heap_guess(&native->events, (size_t)2 * PREFETCH_DISTANCE);
    struct heap_node *soon = heap_guess(&native->events, PREFETCH_DISTANCE);

    if (later)
        prefetch(CONTAINER_OF(later, struct flow, node), sizeof(struct flow));
    if (soon && CONTAINER_OF(soon, struct flow, node)->moving)
        sharing_prefetch(native->sharing, &CONTAINER_OF(soon, struct flow, node)->claim);
}

static void add_departing(struct native *native)
{
    struct flow **flows = (struct flow **)native->departing.items;
    const size_t count = native->departing.count;

    for (size_t i = 0; i < count; i++) {
        if (count > FLOWS_IN_CACHE && i + 2 * PREFETCH_DISTANCE < count) {
            prefetch(flows[i + 2 * PREFETCH_DISTANCE], sizeof(struct flow));
            sharing_prefetch(native->sharing, &flows[i + PREFETCH_DISTANCE]->claim);
        }
        sharing_add(native->sharing, &flows[i]->claim);
    }
    native->departing.count = 0;
}

/* Handles all events within the timing precision of now. Flows leave their links before others join. */
static void take_batch(struct native *native, GPtrArray *arrived)
{
    while (next_event_time(native) - native->network.now < native->model->timing_precision) {
        struct flow *flow = CONTAINER_OF(heap_pop(&native->events), struct flow, node);

        if (native->events.count > FLOWS_IN_CACHE)
            prefetch_events(native);
        if (!flow->moving && flow->claim.ceiling < (double)INFINITY) {
            pointers_add(&native->departing, flow);
            continue;
        }
        if (flow->moving)
            sharing_remove(native->sharing, &flow->claim);
        g_ptr_array_add(arrived, flow->token);
        release(native, flow);
    }
    add_departing(native);
}

static bool advance(struct network *network, double limit, GPtrArray *arrived, GError **error)
{
    struct native *native = native_of(network);
    const guint arrived_before = arrived->len;

    do {
        const double next = fmin(next_event_time(native), limit);

        if (isinf(next))
            break;
        network->now = next;
        take_batch(native, arrived);
        if (!sharing_solve(native->sharing, change_speed, native))
            return fail(error, STATUS_FAILURE,
                        "bandwidth sharing does not converge at %.9f s; raise network/tolerance or use "
                        "--engine simgrid",
                        next);
    } while (arrived->len == arrived_before && network->now < limit);
    return true;
}

static bool run(struct network *network G_GNUC_UNUSED, void (*loop)(void *data), void *data,
                GError **error G_GNUC_UNUSED)
{
    loop(data);
    return true;
}

static void native_free(struct network *network)
{
    struct native *native = native_of(network);

    while (native->events.count > 0)
        release(native, CONTAINER_OF(heap_pop(&native->events), struct flow, node));
    heap_clear(&native->events);
    pool_clear(&native->flows);
    sharing_free(native->sharing);
    pointers_clear(&native->departing);
    g_free(native);
}

struct network *native_engine_new(struct platform *platform)
{
    struct native *native = g_new(struct native, 1);
    const struct model *model = platform_model(platform);

    *native = (struct native){
        .network = {.run = run, .start = start, .advance = advance, .free = native_free},
        .platform = platform,
        .model = model,
        .links = platform_links(platform),
        .traits = model->costs.first_key ? platform_link_traits(platform) : NULL,
        .sharing = sharing_new(platform_links(platform), platform_link_count(platform), model->tolerance),
        .flows = {.object_size = sizeof(struct flow)},
    };
    return &native->network;
}
