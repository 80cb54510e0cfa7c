/* The kernels and messages of NCCL's algorithms. They run between the ranks' GPUs, and have none of MPI's costs. */
#include "sim/collectives/member.h"
#include "sim/collectives/nccl_costs.h"

static const struct nccl_costs *costs_of(const struct member *member)
{
    return &member->sim->model->collectives.nccl;
}

/* All nodes are alike, so every rank gets the same answer. */
static bool applies(struct member *member)
{
    return platform_gpus_per_node(member->sim->setup.platform) > 0 || costs_of(member)->rings > 0;
}

static const struct nccl_graph *graph_of(struct member *member)
{
    if (!member->instance->communicator->nccl_graph) {
        member->wants_survey = true;
        coroutine_suspend(&member->coroutine);
    }
    return member->instance->communicator->nccl_graph;
}

static void launch(struct member *member, enum nccl_pattern pattern, enum nccl_protocol protocol, int channels)
{
    member->in_kernel = true;
    member_spend(member, nccl_launch_time(costs_of(member), pattern, protocol, channels), TIME_OVERHEAD);
}

static void finish(struct member *member, const struct nccl_copy *last_copy)
{
    const struct nccl_costs *costs = costs_of(member);

    if (last_copy)
        member_spend(member, nccl_copy_time(costs, graph_of(member), last_copy), TIME_OVERHEAD);
    member_spend(member, member->started_at + costs->call_interval - member->sim->now, TIME_OVERHEAD);
    member->in_kernel = false;
}

static void deliver(struct endpoint *receiving, struct endpoint *sending)
{
    transfer_deliver(receiving, sending, CONTAINER_OF(sending, struct kernel_send, transfer.endpoint)->length);
}

static struct transfer *post_receive(struct member *member, struct buffer buffer, int from, int tag)
{
    struct transfer *receive = transfer_take(member);

    transfer_init(receive, member, RECEIVES, buffer, from);
    receive->endpoint.envelope.tag = tag + 1;
    receive->endpoint.memory = graph_of(member)->memories[member->call.rank];
    receive->endpoint.notify = deliver;
    list_append(&member->transfers, &receive->in_member);
    mail_post(member->sim->mail, &receive->endpoint);
    return receive;
}

static int nic_of(const struct member *member, const struct nccl_graph *graph, int ring, int rank)
{
    const struct platform *platform = member->sim->setup.platform;

    if (ring != NO_RING)
        return graph->nics[ring * graph->locality->nodes + graph->locality->node_of[rank]];
    return platform_host_nic(platform, graph->hosts[rank]);
}

/* An empty message would go between the hosts, so every one takes the time of a byte at least. */
static struct kernel_send *send_new(struct member *member, struct buffer buffer, const struct nccl_hop *hop,
                                    bool streams)
{
    const struct nccl_graph *graph = graph_of(member);
    const bool inside = nccl_same_node(graph, member->call.rank, hop->to);
    struct kernel_send *send = pool_take(&member->sim->collectives->kernel_send_pool);
    struct endpoint *endpoint = &send->transfer.endpoint;

    transfer_init(&send->transfer, member, SENDS, buffer, hop->to);
    send->length = endpoint->bytes;
    send->hints = (streams ? nccl_stream_hints : nccl_message_hints)(costs_of(member), graph, hop, inside);
    if (!inside)
        send->hints.route = (struct route_choice){.by_nics = true,
                                                  .source_nic = nic_of(member, graph, hop->ring, member->call.rank),
                                                  .destination_nic = nic_of(member, graph, hop->peer_ring, hop->to)};
    endpoint->envelope.tag = hop->tag + 1;
    endpoint->bytes = MAX(hop->bytes, 1);
    endpoint->memory = graph->memories[member->call.rank];
    endpoint->bound_for = graph->memories[hop->to];
    endpoint->hints = &send->hints;
    list_append(&member->transfers, &send->transfer.in_member);
    return send;
}

static struct transfer *post_send(struct member *member, struct buffer buffer, const struct nccl_hop *hop)
{
    struct kernel_send *send = send_new(member, buffer, hop, false);

    member->sends_in_step++;
    member->instance->unreceived++;
    mail_post(member->sim->mail, &send->transfer.endpoint);
    return &send->transfer;
}

static void on_streamed(struct endpoint *endpoint, struct endpoint *same G_GNUC_UNUSED)
{
    transfer_complete(CONTAINER_OF(endpoint, struct transfer, endpoint));
}

static struct transfer *post_stream(struct member *member, const struct nccl_hop *hop)
{
    struct kernel_send *send = send_new(member, NO_DATA, hop, true);

    send->transfer.endpoint.notify = on_streamed;
    mail_carry(member->sim->mail, &send->transfer.endpoint);
    return &send->transfer;
}

const struct nccl_backend SIM_NCCL_BACKEND = {
    .applies = applies,
    .graph = graph_of,
    .launch = launch,
    .finish = finish,
    .send = post_send,
    .receive = post_receive,
    .stream = post_stream,
};
