/* Butterflies. Surplus ranks hand their vector to a neighbour first, and get the result from it last. */
#include "colls/allreduce/allreduce.h"
#include "colls/butterfly.h"

static void through(struct coll *coll, const struct coll_args *args, const struct butterfly *butterfly)
{
    coll_copy(coll, args->result, args->input);
    (butterfly->fold.first_stands ? fold_in_by_halves : fold_in)(coll, butterfly->fold, args->op, args->result);
    butterfly_reduce(coll, butterfly, args->op);
    if (butterfly->cut != CUT_NOT)
        butterfly_gather(coll, butterfly);
    fold_out(coll, butterfly->fold, args->result);
}

/* Cost: log P latencies, and n (radix - 1) log P bytes sent by each rank. */
void allreduce_recursive_doubling(struct coll *coll, const struct coll_args *args)
{
    through(coll, args,
            &(struct butterfly){fold_of(coll, coll_parameters(coll)->radix), {.whole = args->result}, .cut = CUT_NOT});
}

/* The same among the first ranks, each of which also serves those that equal it modulo their number. */
void allreduce_multiplying(struct coll *coll, const struct coll_args *args)
{
    const int rank = coll_rank(coll);
    const int radix = coll_parameters(coll)->radix;
    const int members = floor_power(coll_size(coll), radix);

    if (rank >= members) {
        coll_send(coll, args->input, rank % members);
        coll_receive(coll, args->result, rank % members);
        return;
    }

    const struct buffer spare = coll_scratch(coll, args->result.count);
    coll_copy(coll, args->result, args->input);
    for (int peer = rank + members; peer < coll_size(coll); peer += members) {
        coll_receive(coll, spare, peer);
        coll_reduce_from(coll, args->op, args->result, spare, peer);
    }
    butterfly_reduce(
        coll, &(struct butterfly){{members, 0, radix, rank, false}, {.whole = args->result}, .cut = CUT_NOT}, args->op);
    for (int peer = rank + members; peer < coll_size(coll); peer += members)
        coll_send(coll, args->result, peer);
}

/* Rabenseifner, 2004: halve the vector while the distance doubles, then retrace the steps to gather it. The three
 * differ in how they cut it.
 * Cost: 2 log P latencies, and 2n(P-1)/P bytes sent by each rank. */
void allreduce_rabenseifner(struct coll *coll, const struct coll_args *args)
{
    const struct fold fold = fold_of(coll, 2);

    through(coll, args, &(struct butterfly){fold, .blocks = blocks_long_last(args->result, fold.size)});
}

void allreduce_rabenseifner_even(struct coll *coll, const struct coll_args *args)
{
    const struct fold fold = fold_of(coll, coll_parameters(coll)->radix);

    through(coll, args, &(struct butterfly){fold, .blocks = blocks_even(args->result, fold.size)});
}

void allreduce_rabenseifner_by_halves(struct coll *coll, const struct coll_args *args)
{
    struct butterfly butterfly = {fold_of(coll, 2), {.whole = args->result}, .cut = CUT_BY_HALVES};

    butterfly.fold.first_stands = true;
    through(coll, args, &butterfly);
}

/* The input in equal blocks of that length. What lies past its end is filled with its first element. */
static struct blocks padded(struct coll *coll, struct buffer input, size_t length)
{
    const struct buffer whole = coll_scratch(coll, length * (size_t)coll_size(coll));

    coll_copy(coll, buffer_slice(whole, 0, input.count), input);
    for (size_t i = input.count; coll_has_payload(coll) && i < whole.count; i++)
        coll_copy_piece(coll, buffer_slice(whole, i, 1), buffer_slice(input, 0, 1));
    return blocks_even(whole, coll_size(coll));
}

static void allgather_padded(struct coll *coll, struct buffer own, struct buffer result)
{
    const struct blocks all = blocks_even(coll_scratch(coll, own.count * (size_t)coll_size(coll)), coll_size(coll));

    coll_run(coll, COLL_ALLGATHER, &(struct coll_args){.input = own, .result = all.whole, .result_blocks = all});
    coll_copy(coll, result, buffer_slice(all.whole, 0, result.count));
}

void allreduce_halving_allgather(struct coll *coll, const struct coll_args *args)
{
    const struct blocks blocks = padded(coll, args->input, blocks_short_last(args->input, coll_size(coll)).length);

    butterfly_reduce(coll, &(struct butterfly){fold_of(coll, 2), blocks, .far_first = true}, args->op);
    allgather_padded(coll, block(&blocks, coll_rank(coll)), args->result);
}

/* Each rank collects and reduces one block. As in SimGrid, a vector shorter than P gets blocks of P. */
void allreduce_by_alltoall(struct coll *coll, const struct coll_args *args)
{
    const int size = coll_size(coll);
    const bool is_short = args->input.count > 0 && args->input.count < (size_t)size;
    const struct blocks out =
        padded(coll, args->input, is_short ? (size_t)size : blocks_short_last(args->input, size).length);
    const struct blocks in = blocks_like(out, coll_scratch(coll, out.whole.count));

    coll_run(coll, COLL_ALLTOALL,
             &(struct coll_args){.input = out.whole, .input_blocks = out, .result = in.whole, .result_blocks = in});
    for (int peer = 1; peer < size; peer++)
        coll_reduce(coll, args->op, block(&in, 0), block(&in, 0), block(&in, peer));
    allgather_padded(coll, block(&in, 0), args->result);
}
