#include "colls/alltoall/alltoall.h"
#include "colls/arithmetic.h"

enum direction {
    PACK,
    UNPACK,
};

/* The blocks that take one hop: those whose distance has that digit at the place of that weight. */
struct hop {
    long weight;
    int digit;
    int radix;
};

static size_t hop_block_count(const struct blocks *blocks, struct hop hop)
{
    const long period = hop.weight * hop.radix;
    const long in_last = blocks->count % period - hop.digit * hop.weight;

    return (size_t)(blocks->count / period * hop.weight +
                    (in_last < 0 ? 0 : smaller_of((int)in_last, (int)hop.weight)));
}

static size_t hop_length(const struct blocks *blocks, struct hop hop)
{
    return hop_block_count(blocks, hop) * blocks->length;
}

/* Moves the blocks of all hops at one place, in order of their digits. */
static void move_blocks(struct coll *coll, const struct blocks *blocks, struct hop hop, struct buffer packed,
                        enum direction direction)
{
    size_t filled = 0;

    for (long digit = 1; coll_has_payload(coll) && digit < hop.radix && digit * hop.weight < blocks->count; digit++)
        for (long first = digit * hop.weight; first < blocks->count; first += hop.radix * hop.weight) {
            const struct buffer run =
                block_range(blocks, (int)first, smaller_of((int)hop.weight, blocks->count - (int)first));
            const struct buffer place = buffer_slice(packed, filled, run.count);

            coll_copy_piece(coll, direction == PACK ? place : run, direction == PACK ? run : place);
            filled += run.count;
        }

    size_t moved = 0;
    for (hop.digit = 1; hop.digit < hop.radix && hop.digit * hop.weight < blocks->count; hop.digit++)
        moved += hop_block_count(blocks, hop);
    coll_charge_copy(coll, buffer_slice(packed, 0, moved * blocks->length), blocks->length > 0 ? moved : 0);
}

/* Bruck et al., 1997: a block travels its distance digit by digit, together with all others that take the same hop.
 * Cost: ceil(log2 P) latencies, and about (nP/2) log2 P bytes sent by each rank, for radix 2. */
void alltoall_bruck(struct coll *coll, const struct coll_args *args)
{
    const int size = coll_size(coll);
    const struct blocks by_distance = blocks_even(coll_scratch(coll, args->input.count), size);
    const struct buffer out = coll_scratch(coll, args->input.count);

    for (int distance = 0; coll_has_payload(coll) && distance < size; distance++)
        coll_copy_piece(coll, block(&by_distance, distance), block(&args->input_blocks, coll_shifted(coll, distance)));
    coll_charge_copy(coll, by_distance.whole, (size_t)size);
    for (struct hop hop = {1, 1, coll_parameters(coll)->radix}; hop.weight < size; hop.weight *= hop.radix) {
        size_t start = 0;

        move_blocks(coll, &by_distance, hop, out, PACK);
        for (hop.digit = 1; hop.digit < hop.radix && hop.digit * hop.weight < size; hop.digit++) {
            const int distance = (int)(hop.digit * hop.weight);
            const size_t length = hop_length(&by_distance, hop);

            coll_post_send(coll, buffer_slice(out, start, length), coll_shifted(coll, distance));
            coll_post_receive(coll, buffer_slice(args->result, start, length), coll_shifted(coll, -distance));
            start += length;
        }
        coll_wait_all(coll);
        move_blocks(coll, &by_distance, hop, args->result, UNPACK);
    }
    for (int distance = 0; coll_has_payload(coll) && distance < size; distance++)
        coll_copy_piece(coll, block(&args->result_blocks, coll_shifted(coll, -distance)),
                        block(&by_distance, distance));
    coll_charge_copy(coll, args->result, (size_t)size);
}
