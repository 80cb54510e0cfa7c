/* Every rank posts its transfers with many others at once.
 * Cost: one latency for each batch, and (P-1)n bytes sent by each rank. */
#include "colls/alltoall/alltoall.h"
#include "colls/arithmetic.h"

static void copy_own_block(struct coll *coll, const struct coll_args *args)
{
    coll_copy(coll, block(&args->result_blocks, coll_rank(coll)), block(&args->input_blocks, coll_rank(coll)));
}

/* Receives from the following ranks, and sends to the preceding ones, nearest first. */
void alltoall_linear(struct coll *coll, const struct coll_args *args)
{
    copy_own_block(coll, args);
    for (int distance = 1; distance < coll_size(coll); distance++)
        coll_post_receive(coll, block(&args->result_blocks, coll_shifted(coll, distance)),
                          coll_shifted(coll, distance));
    for (int distance = 1; distance < coll_size(coll); distance++)
        coll_post_send(coll, block(&args->input_blocks, coll_shifted(coll, -distance)), coll_shifted(coll, -distance));
    coll_wait_all(coll);
}

static struct transfer *post_receive(struct coll *coll, const struct coll_args *args, int from, bool sparse)
{
    const struct buffer buffer = block(&args->result_blocks, from);

    return sparse && buffer.count == 0 ? NULL : coll_post_receive(coll, buffer, from);
}

static struct transfer *post_send(struct coll *coll, const struct coll_args *args, int to, bool sparse)
{
    const struct buffer buffer = block(&args->input_blocks, to);

    return sparse && buffer.count == 0 ? NULL : coll_post_send(coll, buffer, to);
}

static void ascending(struct coll *coll, const struct coll_args *args, bool sparse)
{
    copy_own_block(coll, args);
    for (int peer = 0; peer < coll_size(coll); peer++)
        if (peer != coll_rank(coll))
            post_receive(coll, args, peer, sparse);
    for (int peer = 0; peer < coll_size(coll); peer++)
        if (peer != coll_rank(coll))
            post_send(coll, args, peer, sparse);
    coll_wait_all(coll);
}

void alltoall_linear_ascending(struct coll *coll, const struct coll_args *args)
{
    ascending(coll, args, false);
}

void alltoall_sparse_ascending(struct coll *coll, const struct coll_args *args)
{
    ascending(coll, args, true);
}

/* The traffic of one-sided puts between two fences. */
void alltoall_between_fences(struct coll *coll, const struct coll_args *args)
{
    coll_run(coll, COLL_BARRIER, &(struct coll_args){0});
    alltoall_linear(coll, args);
    coll_run(coll, COLL_BARRIER, &(struct coll_args){0});
}

static int at_once(const struct coll *coll)
{
    const int requests = coll_parameters(coll)->requests;

    return requests > 0 ? smaller_of(requests, coll_size(coll)) : coll_size(coll);
}

/* The rank's own block counts as one of the first batch. */
static void in_batches(struct coll *coll, const struct coll_args *args, int nearest, bool sparse)
{
    copy_own_block(coll, args);
    for (int first = 0; first < coll_size(coll); first += at_once(coll)) {
        const int end = smaller_of(first + at_once(coll), coll_size(coll));

        for (int distance = first ? first : nearest; distance < end; distance++)
            post_receive(coll, args, coll_shifted(coll, distance), sparse);
        for (int distance = first ? first : nearest; distance < end; distance++)
            post_send(coll, args, coll_shifted(coll, -distance), sparse);
        coll_wait_all(coll);
    }
}

void alltoall_batches(struct coll *coll, const struct coll_args *args)
{
    in_batches(coll, args, 1, false);
}

void alltoall_sparse_batches(struct coll *coll, const struct coll_args *args)
{
    in_batches(coll, args, 1, true);
}

void alltoall_batches_with_self(struct coll *coll, const struct coll_args *args)
{
    in_batches(coll, args, 0, false);
}

/* Each receive or send that ends makes room for the next of its kind. */
void alltoall_window(struct coll *coll, const struct coll_args *args)
{
    const int window = at_once(coll);

    if (window >= coll_size(coll) - 1) {
        alltoall_linear(coll, args);
        return;
    }

    struct transfer **slots = coll_memory(coll, 2 * (size_t)window, sizeof(struct transfer *));
    int received = 0;
    int sent = 0;
    copy_own_block(coll, args);
    for (int turn = 0;; turn++) {
        const int slot = turn < 2 * window ? turn : coll_wait_any(coll, slots, 2 * window);

        if (slot < 0)
            break;
        if (slot < window && ++received < coll_size(coll))
            slots[slot] = post_receive(coll, args, coll_shifted(coll, received), false);
        if (slot >= window && ++sent < coll_size(coll))
            slots[slot] = post_send(coll, args, coll_shifted(coll, -sent), false);
    }
}
