/* Butterflies that halve what a rank is responsible for.
 * Cost: log2 P latencies, and all blocks but one sent by each rank. */
#include "colls/butterfly.h"
#include "colls/reduce_scatter/reduce_scatter.h"

static struct butterfly reduce_by_runs(struct coll *coll, const struct coll_args *args, bool far_first)
{
    const struct butterfly butterfly = {fold_of(coll, 2), reduce_scatter_start(coll, args), CUT_BY_RUNS, far_first,
                                        .skips_empty = far_first};

    fold_in(coll, butterfly.fold, args->op, butterfly.blocks.whole);
    butterfly_reduce(coll, &butterfly, args->op);
    return butterfly;
}

void reduce_scatter_halving(struct coll *coll, const struct coll_args *args)
{
    const struct butterfly butterfly = reduce_by_runs(coll, args, true);
    const int stand_in = fold_rank(butterfly.fold, butterfly.fold.member);

    for (int rank = fold_first(butterfly.fold, butterfly.fold.member); rank <= stand_in; rank++)
        if (block(&butterfly.blocks, rank).count > 0)
            coll_move(coll, args->result, rank, block(&butterfly.blocks, rank), stand_in);
}

/* Träff, 2005: the distance doubles, which keeps the order of operands but leaves each member with the blocks of its
 * mirror image. A last exchange brings them home. */
void reduce_scatter_butterfly(struct coll *coll, const struct coll_args *args)
{
    const struct butterfly butterfly = reduce_by_runs(coll, args, false);
    const int mirror = butterfly_part_of(&butterfly, butterfly.fold.member);
    const int peer = fold_rank(butterfly.fold, mirror);

    if (!fold_takes_part(coll, butterfly.fold)) {
        coll_receive(coll, args->result, peer);
        return;
    }
    if (mirror < butterfly.fold.surplus)
        coll_send(coll, block(&butterfly.blocks, peer - 1), peer - 1);
    coll_exchange(coll, block(&butterfly.blocks, peer), peer, args->result, peer);
}

/* Equal blocks on a power of two of ranks can be mirrored beforehand instead. */
void reduce_scatter_mirrored(struct coll *coll, const struct coll_args *args)
{
    const int size = coll_size(coll);
    const struct blocks sums = blocks_even(coll_scratch(coll, args->input.count), size);

    for (int rank = 0; coll_has_payload(coll) && rank < size; rank++)
        coll_copy_piece(coll, block(&sums, mirrored(rank, size, 2)), block(&args->input_blocks, rank));
    coll_charge_copy(coll, sums.whole, (size_t)size);
    butterfly_reduce(coll, &(struct butterfly){fold_of(coll, 2), .blocks = sums}, args->op);
    coll_copy(coll, args->result, block(&sums, mirrored(coll_rank(coll), size, 2)));
}

void reduce_scatter_block_butterfly(struct coll *coll, const struct coll_args *args)
{
    (is_power_of_two(coll_size(coll)) ? reduce_scatter_mirrored : reduce_scatter_butterfly)(coll, args);
}

/* The vector without the blocks of the `distance` ranks around one. */
struct outside {
    struct buffer before;
    struct buffer after;
};

static struct outside outside_of(const struct blocks *blocks, int rank, int distance)
{
    const int first = smaller_of(rank & -distance, blocks->count);
    const int end = smaller_of(first + distance, blocks->count);

    return (struct outside){block_range(blocks, 0, first), block_range(blocks, end, blocks->count - end)};
}

/* Ranks swap all blocks but those of the ranks that they have heard from already.
 * Cost: log2 P latencies, and most of the vector sent in each round. */
void reduce_scatter_doubling(struct coll *coll, const struct coll_args *args)
{
    const int rank = coll_rank(coll);
    const struct blocks sums = reduce_scatter_start(coll, args);
    const struct buffer packed = coll_scratch(coll, args->input.count);
    const struct buffer spare = coll_scratch(coll, args->input.count);

    for (int distance = 1; distance < coll_size(coll); distance *= 2) {
        const int peer = rank ^ distance;
        const struct outside sent = outside_of(&sums, rank, distance);
        const struct outside kept = outside_of(&sums, peer, distance);
        const struct buffer out = buffer_slice(packed, 0, sent.before.count + sent.after.count);
        const struct buffer in = buffer_slice(spare, 0, kept.before.count + kept.after.count);

        if ((peer & -distance) >= coll_size(coll))
            continue;
        coll_copy(coll, buffer_slice(out, 0, sent.before.count), sent.before);
        coll_copy(coll, buffer_from(out, sent.before.count), sent.after);
        if (peer < coll_size(coll))
            coll_exchange(coll, out, peer, in, peer);
        butterfly_relay(coll, distance, in);
        coll_reduce_from(coll, args->op, kept.before, buffer_slice(in, 0, kept.before.count), peer);
        coll_reduce_from(coll, args->op, kept.after, buffer_from(in, kept.before.count), peer);
    }
    coll_copy(coll, args->result, block(&sums, rank));
}
