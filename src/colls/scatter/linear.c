/* The root sends straight to every rank. The sparse versions leave out empty blocks.
 * Cost: one latency if all is posted at once, else P-1; (P-1)n bytes sent by the root. */
#include "colls/scatter/scatter.h"

/* One send in every `period` is blocking; with 0, none is. */
static void direct(struct coll *coll, const struct coll_args *args, int period, bool sparse)
{
    if (coll_rank(coll) != args->root) {
        if (args->result.count > 0 || !sparse)
            coll_receive(coll, args->result, args->root);
        return;
    }
    coll_copy(coll, args->result, block(&args->input_blocks, args->root));
    for (int peer = 0; peer < coll_size(coll); peer++) {
        const struct buffer buffer = block(&args->input_blocks, peer);

        if (peer == args->root || (buffer.count == 0 && sparse))
            continue;
        if (period > 0 && peer % period == 0)
            coll_send(coll, buffer, peer);
        else
            coll_post_send(coll, buffer, peer);
    }
    coll_wait_all(coll);
}

void scatter_linear(struct coll *coll, const struct coll_args *args)
{
    direct(coll, args, 0, false);
}

void scatter_sparse(struct coll *coll, const struct coll_args *args)
{
    direct(coll, args, 0, true);
}

void scatter_in_turn(struct coll *coll, const struct coll_args *args)
{
    direct(coll, args, 1, false);
}

void scatter_sparse_in_turn(struct coll *coll, const struct coll_args *args)
{
    direct(coll, args, 1, true);
}

void scatter_throttled(struct coll *coll, const struct coll_args *args)
{
    direct(coll, args, coll_parameters(coll)->requests, false);
}
