/* What a rank holds grows by the radix in each round.
 * Cost: log P latencies, and (P-1)n bytes sent by each rank. */
#include "colls/allgather/allgather.h"
#include "colls/butterfly.h"
#include "colls/mesh.h"

/* The blocks of the `distance` ranks around one, as far as they exist. */
static struct buffer blocks_around(const struct blocks *blocks, int rank, int distance)
{
    const int first = smaller_of(rank & -distance, blocks->count);

    return block_range(blocks, first, smaller_of(distance, blocks->count - first));
}

void allgather_doubling_blocks(struct coll *coll, const struct blocks *blocks)
{
    const int rank = coll_rank(coll);

    for (int distance = 1; distance < coll_size(coll); distance *= 2) {
        const int peer = rank ^ distance;

        if (peer < coll_size(coll))
            coll_exchange(coll, blocks_around(blocks, rank, distance), peer, blocks_around(blocks, peer, distance),
                          peer);
        butterfly_relay(coll, distance, blocks_around(blocks, peer, distance));
    }
}

void allgather_recursive_doubling(struct coll *coll, const struct coll_args *args)
{
    allgather_keep_own(coll, args);
    allgather_doubling_blocks(coll, &args->result_blocks);
}

/* Gathering retraces the steps of a reduction, so it starts near if that would start far. */
static void exchange_among_members(struct coll *coll, const struct coll_args *args, bool near_first)
{
    const struct fold fold = fold_of(coll, coll_parameters(coll)->radix);
    const struct butterfly butterfly = {fold, args->result_blocks, CUT_BY_RUNS, .far_first = near_first};
    const int stand_in = fold_rank(fold, fold.member);
    const int part = butterfly_part_of(&butterfly, fold.member);

    for (int rank = fold_first(fold, fold.member); rank <= stand_in; rank++)
        coll_move(coll, block(&args->result_blocks, rank), stand_in, args->input, rank);
    if (fold_takes_part(coll, fold))
        coll_exchange(coll, butterfly_parts(&butterfly, fold.member, 1), fold_rank(fold, part),
                      butterfly_parts(&butterfly, part, 1), fold_rank(fold, part));
    butterfly_gather(coll, &butterfly);
    fold_out(coll, fold, args->result);
}

void allgather_near_first(struct coll *coll, const struct coll_args *args)
{
    exchange_among_members(coll, args, true);
}

/* Ranks first swap blocks with their mirror images, so that what they gather stays in one piece. */
void allgather_far_first(struct coll *coll, const struct coll_args *args)
{
    exchange_among_members(coll, args, false);
}

/* Faraj and Yuan, 2005: direct sends along each line of a mesh in turn. */
static void along_lines(struct coll *coll, const struct coll_args *args, struct mesh mesh)
{
    allgather_keep_own(coll, args);
    mesh_allgather(coll, &mesh, mesh.dimensions, &args->result_blocks);
}

void allgather_grid(struct coll *coll, const struct coll_args *args)
{
    along_lines(coll, args, mesh_grid(coll_size(coll)));
}

void allgather_box(struct coll *coll, const struct coll_args *args)
{
    along_lines(coll, args, mesh_box(coll_size(coll)));
}
