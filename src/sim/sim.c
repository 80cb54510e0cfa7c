#include "sim/sim.h"

#include "platform/placement.h"
#include "sim/collectives/collective.h"
#include "sim/mail.h"

enum {
    SEQUENCE_BITS = 42 /* leaves room for PLACEMENT_MAX_RANKS */
};

struct sim *sim_new(const struct sim_setup *setup, GError **error)
{
    struct network *network = network_new(setup->engine, setup->platform, error);

    if (!network)
        return NULL;

    struct sim *sim = g_new(struct sim, 1);
    *sim = (struct sim){.setup = *setup, .model = platform_model(setup->platform), .network = network};
    sim->horizon = INFINITY;
    sim->slow_rank = -1;
    list_init(&sim->present_events);
    sim->mail = mail_new(sim);
    sim->collectives = collectives_new(sim);
    return sim;
}

void sim_free(struct sim *sim)
{
    collectives_free(sim->collectives);
    mail_free(sim->mail);
    sim->network->free(sim->network);
    heap_clear(&sim->timed_events);
    g_clear_error(&sim->failure);
    g_free(sim);
}

int sim_host_of(const struct sim *sim, int rank)
{
    return placement_host(sim->setup.slots, rank);
}

void sim_at(struct sim *sim, struct event *event, double time, int rank)
{
    heap_push(&sim->timed_events, &event->in_heap, time, (uint64_t)rank << SEQUENCE_BITS | sim->events_scheduled++);
}

void sim_wait(struct sim *sim, struct event *event, double seconds, int rank, enum time_use use G_GNUC_UNUSED)
{
    sim_at(sim, event, sim->now + seconds, rank);
}

static struct event *take_due_event(struct sim *sim)
{
    if (!list_is_empty(&sim->present_events))
        return CONTAINER_OF(list_take_first(&sim->present_events), struct event, in_list);
    if (heap_first_time(&sim->timed_events) - sim->now < sim->model->timing_precision)
        return CONTAINER_OF(heap_pop(&sim->timed_events), struct event, in_heap);
    return NULL;
}

/* Returns false when nothing is left to wait for. */
static bool advance(struct sim *sim, GPtrArray *arrived)
{
    const double limit = fmin(heap_first_time(&sim->timed_events), sim->horizon);

    g_ptr_array_set_size(arrived, 0);
    if (!mail_dispatch(sim->mail) || !sim->network->advance(sim->network, limit, arrived, &sim->failure))
        return false;
    sim->now = sim->network->now;
    for (guint i = 0; i < arrived->len; i++)
        mail_arrive(sim->mail, arrived->pdata[i]);
    return arrived->len > 0 || isfinite(limit);
}

static void loop(void *data)
{
    struct sim *sim = data;
    g_autoptr(GPtrArray) arrived = g_ptr_array_new();

    while (!sim->failure) {
        struct event *event = take_due_event(sim);

        if (event)
            event->run(event);
        else if (!(sim->settle && sim->settle(sim->settle_data)) && !advance(sim, arrived))
            break;
    }
}

bool sim_run(struct sim *sim, GError **error)
{
    if (sim->network->run(sim->network, loop, sim, &sim->failure) && !sim->failure)
        return true;
    g_propagate_error(error, g_error_copy(sim->failure));
    return false;
}
