/* A plug-in whose algorithms each have one mistake, for `collsim verify` to find. */
#include <colls/algorithm.h>

enum mistake {
    NONE,
    SKIPS,
    REPEATS,
    SWAPS,
};

/* Rank 0 collects, reduces and broadcasts. */
static void collect(struct coll *coll, const struct coll_args *args, enum mistake mistake)
{
    const struct buffer spare = coll_scratch(coll, args->input.count);

    coll_copy(coll, args->result, args->input);
    for (int peer = 1; peer < coll_size(coll); peer++) {
        coll_move(coll, spare, 0, args->input, peer);
        if (coll_rank(coll) > 0 || (mistake == SKIPS && peer == 2))
            continue;
        coll_reduce_from(coll, args->op, args->result, spare, mistake == SWAPS ? -1 : peer);
        if (mistake == REPEATS && peer == 3)
            coll_reduce_from(coll, args->op, args->result, spare, peer);
    }
    coll_run(coll, COLL_BCAST, &(struct coll_args){.result = args->result});
}

static void sound(struct coll *coll, const struct coll_args *args)
{
    collect(coll, args, NONE);
}

static void skips(struct coll *coll, const struct coll_args *args)
{
    collect(coll, args, SKIPS);
}

static void repeats(struct coll *coll, const struct coll_args *args)
{
    collect(coll, args, REPEATS);
}

static void swaps(struct coll *coll, const struct coll_args *args)
{
    collect(coll, args, SWAPS);
}

static void drops_rest(struct coll *coll, const struct coll_args *args)
{
    const size_t even = args->input.count - args->input.count % (size_t)coll_size(coll);

    sound(coll, &(struct coll_args){.input = buffer_slice(args->input, 0, even),
                                    .result = buffer_slice(args->result, 0, even),
                                    .op = args->op});
}

static void overruns(struct coll *coll, const struct coll_args *args)
{
    coll_copy(coll, buffer_slice(args->result, 1, args->input.count), args->input);
}

static void recurses(struct coll *coll, const struct coll_args *args)
{
    coll_run(coll, COLL_ALLREDUCE, args);
}

static void sends_first(struct coll *coll, const struct coll_args *args)
{
    coll_copy(coll, block(&args->result_blocks, coll_rank(coll)), args->input);
    for (int step = 1; step < coll_size(coll); step++) {
        coll_send(coll, args->input, coll_shifted(coll, step));
        coll_receive(coll, block(&args->result_blocks, coll_shifted(coll, -step)), coll_shifted(coll, -step));
    }
}

static void turns_wrong_way(struct coll *coll, const struct coll_args *args)
{
    for (int step = 0; step < coll_size(coll); step++)
        coll_exchange(coll, args->input, coll_shifted(coll, step),
                      block(&args->result_blocks, coll_shifted(coll, step)), coll_shifted(coll, -step));
}

static void ignores_root(struct coll *coll, const struct coll_args *args)
{
    coll_run_named(coll, COLL_BCAST, "binomial", &(struct coll_args){.result = args->result});
}

/* Takes every node to hold a run of ranks. */
static void assumes_runs(struct coll *coll, const struct coll_args *args)
{
    struct coll *leaders = coll_lane(coll, 0);
    struct coll *node = coll_node(coll);
    const struct buffer sum = coll_scratch(coll, args->input.count);

    sound(node, &(struct coll_args){.input = args->input, .result = sum, .op = args->op});
    if (leaders)
        sound(leaders, &(struct coll_args){.input = sum, .result = args->result, .op = args->op});
    coll_run(node, COLL_BCAST, &(struct coll_args){.result = args->result});
}

static void meets_neighbours(struct coll *coll, const struct coll_args *args)
{
    (void)args;
    coll_exchange(coll, NO_DATA, coll_shifted(coll, 1), NO_DATA, coll_shifted(coll, -1));
}

static void waits_twice(struct coll *coll, const struct coll_args *args)
{
    struct transfer *receive = coll_post_receive(coll, args->result, coll_shifted(coll, -1));

    coll_post_send(coll, args->input, coll_shifted(coll, 1));
    coll_wait_all(coll);
    coll_wait(coll, receive);
}

/* It is not static, and collsim has a function of the same name. */
algorithm_body allreduce_ring;
void allreduce_ring(struct coll *coll, const struct coll_args *args)
{
    collect(coll, args, SKIPS);
}

/* It takes every block to be as long as the rank's own, so it is right only with its row's restriction. */
static void cuts_evenly(struct coll *coll, const struct coll_args *args)
{
    const struct blocks blocks = blocks_even(args->result, coll_size(coll));

    coll_run(coll, COLL_ALLGATHER,
             &(struct coll_args){.input = args->input, .result = args->result, .result_blocks = blocks});
}

#define ROW(collective, function) PLUGIN_ROW(collective, .name = #function, .run = (function))

const struct plugin_row collsim_algorithms[] = {
    ROW(COLL_ALLREDUCE, sound),
    ROW(COLL_ALLREDUCE, skips),
    ROW(COLL_ALLREDUCE, repeats),
    ROW(COLL_ALLREDUCE, swaps),
    ROW(COLL_ALLREDUCE, drops_rest),
    ROW(COLL_ALLREDUCE, overruns),
    ROW(COLL_ALLREDUCE, recurses),
    ROW(COLL_ALLREDUCE, assumes_runs),
    ROW(COLL_ALLGATHER, sends_first),
    ROW(COLL_ALLGATHER, turns_wrong_way),
    ROW(COLL_BCAST, ignores_root),
    ROW(COLL_BARRIER, meets_neighbours),
    ROW(COLL_BARRIER, waits_twice),
    ROW(COLL_ALLREDUCE, allreduce_ring),
    PLUGIN_ROW(COLL_ALLGATHERV, .name = "even", .run = cuts_evenly, .needs = EQUAL_BLOCKS, .otherwise = "bruck"),
    PLUGIN_ROW(COLL_ALLREDUCE, .name = "swaps_openly", .run = swaps, .needs = COMMUTATIVE, .otherwise = "sound"),
    {0},
};
