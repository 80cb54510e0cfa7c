/* A scan is an exclusive scan and then the rank's own operand, with the same messages. */
#include "colls/scan/scan.h"

/* Each rank sends its vector straight to all higher ranks.
 * Cost: one latency, and (P-1)n bytes sent by rank 0. */
void exscan_linear(struct coll *coll, const struct coll_args *args)
{
    const int rank = coll_rank(coll);
    const int size = coll_size(coll);
    const struct blocks lower = blocks_even(coll_scratch(coll, args->input.count * (size_t)rank), rank ? rank : 1);

    for (int peer = 0; peer < rank; peer++)
        coll_post_receive(coll, block(&lower, peer), peer);
    for (int peer = rank + 1; peer < size; peer++)
        coll_post_send(coll, args->input, peer);
    coll_wait_all(coll);
    if (rank > 0)
        coll_copy(coll, args->result, block(&lower, 0));
    for (int peer = 1; peer < rank; peer++)
        coll_reduce(coll, args->op, args->result, args->result, block(&lower, peer));
}

/* Cost: P-1 latencies, and n bytes sent by each rank. */
void exscan_chain(struct coll *coll, const struct coll_args *args)
{
    const int rank = coll_rank(coll);
    const struct buffer onward = rank > 0 ? coll_scratch(coll, args->input.count) : args->input;

    if (rank > 0) {
        coll_receive(coll, args->result, rank - 1);
        coll_reduce(coll, args->op, onward, args->result, args->input);
    }
    if (rank + 1 < coll_size(coll))
        coll_send(coll, onward, rank + 1);
}

/* Ranks swap the totals of ever larger groups, and keep those that come from below.
 * Cost: ceil(log2 P) latencies, and as many times n bytes sent by each rank. */
void exscan_doubling(struct coll *coll, const struct coll_args *args)
{
    const int rank = coll_rank(coll);
    const struct buffer total = coll_scratch(coll, args->input.count);
    const struct buffer spare = coll_scratch(coll, args->input.count);

    coll_copy(coll, total, args->input);
    for (int distance = 1; distance < coll_size(coll); distance *= 2) {
        const int peer = rank ^ distance;

        if (peer >= coll_size(coll))
            continue;
        coll_exchange(coll, total, peer, spare, peer);
        coll_reduce_from(coll, args->op, total, spare, peer);
        if (peer < rank && rank % distance == 0)
            coll_copy(coll, args->result, spare);
        else if (peer < rank)
            coll_reduce(coll, args->op, args->result, spare, args->result);
    }
}

static void inclusive(struct coll *coll, const struct coll_args *args, algorithm_body *exclusive)
{
    exclusive(coll, args);
    if (coll_rank(coll) == 0)
        coll_copy(coll, args->result, args->input);
    else
        coll_reduce(coll, args->op, args->result, args->result, args->input);
}

void scan_linear(struct coll *coll, const struct coll_args *args)
{
    inclusive(coll, args, exscan_linear);
}

void scan_chain(struct coll *coll, const struct coll_args *args)
{
    inclusive(coll, args, exscan_chain);
}

void scan_doubling(struct coll *coll, const struct coll_args *args)
{
    inclusive(coll, args, exscan_doubling);
}

/* Each node scans. The leaders scan their nodes' totals and hand each to the next leader, whose node adds it. */
void scan_two_level(struct coll *coll, const struct coll_args *args)
{
    struct coll *node = coll_node(coll);
    struct coll *leaders = coll_lane(coll, 0);
    const struct buffer total = coll_scratch(coll, args->input.count);
    const struct buffer before = coll_scratch(coll, args->input.count);

    scan_doubling(node, args);
    coll_move(node, total, 0, args->result, coll_size(node) - 1);
    if (leaders) {
        const struct buffer so_far = coll_scratch(coll, args->input.count);

        scan_doubling(leaders, &(struct coll_args){.input = total, .result = so_far, .op = args->op});
        if (coll_rank(leaders) + 1 < coll_size(leaders))
            coll_send(leaders, so_far, coll_rank(leaders) + 1);
        if (coll_rank(leaders) > 0)
            coll_receive(leaders, before, coll_rank(leaders) - 1);
    }
    if (coll_locality(coll)->node_of[coll_rank(coll)] == 0)
        return;
    coll_run_within(node, COLL_BCAST, "mpich", &(struct coll_args){.result = before});
    coll_reduce(coll, args->op, args->result, before, args->result);
}
