/* The fixed decision of Open MPI up to 4.0, which also chooses segment sizes. */
#include "colls/arithmetic.h"
#include "colls/backend.h"
#include "colls/selectors/ompi.h"

struct call {
    int ranks;
    size_t bytes; /* as the decision counts them */
    size_t elements;
    bool commutes;
    bool is_power_of_two;
};

struct verdict {
    const char *name;
    size_t segment;
};

/* A verdict that holds on one side of the line: ranks = per_kibibyte * size + offset. */
struct border {
    double per_kibibyte;
    double offset;
    struct verdict verdict;
};

static double ranks_on(const struct border *border, const struct call *call)
{
    return border->per_kibibyte * (double)call->bytes / KiB + border->offset;
}

static struct verdict whole(const char *name)
{
    return (struct verdict){.name = name};
}

static struct verdict for_allgather(const struct call *call, bool has_equal_blocks)
{
    if (call->ranks == 2)
        return whole("ompi_two_proc");
    if (call->bytes < 50000)
        return whole(has_equal_blocks && call->is_power_of_two ? "ompi_recursive_doubling" : "ompi_bruck");
    return whole(call->ranks % 2 ? "ompi_ring" : "ompi_neighbor");
}

static struct verdict for_allreduce(const struct call *call)
{
    if (call->bytes < 10000)
        return whole("ompi_recursive_doubling");
    if (!call->commutes || call->elements <= (size_t)call->ranks)
        return whole("ompi_nonoverlapping");
    return call->bytes <= (size_t)call->ranks * MiB ? whole("ompi_ring") : (struct verdict){"ompi_segmented_ring", MiB};
}

static struct verdict for_alltoall(const struct call *call)
{
    if (call->ranks == 2)
        return whole("ompi_two_proc");
    if (call->bytes < 200 && call->ranks > 12)
        return whole("ompi_modified_bruck");
    return whole(call->bytes < 3000 ? "ompi_linear" : "ompi_pairwise");
}

static struct verdict for_barrier(const struct call *call)
{
    if (call->ranks == 2)
        return whole("ompi_two_proc");
    return whole(call->is_power_of_two ? "ompi_recursive_doubling" : "ompi_bruck");
}

static struct verdict for_bcast(const struct call *call)
{
    static const struct border fewer_ranks[] = {
        {1.6134e-6 * KiB, 2.1102, {"ompi_pipeline", 128 * KiB}},
        {0, 13, {"ompi_split_binary_tree", 8 * KiB}},
        {2.3679e-6 * KiB, 1.1787, {"ompi_pipeline", 64 * KiB}},
        {3.2118e-6 * KiB, 8.7936, {"ompi_pipeline", 16 * KiB}},
    };

    if (call->bytes < 2 * KiB || call->elements <= 1)
        return whole("ompi_binomial");
    if (call->bytes < 370728)
        return (struct verdict){"ompi_split_binary_tree", KiB};
    for (size_t i = 0; i < G_N_ELEMENTS(fewer_ranks); i++)
        if (call->ranks < ranks_on(&fewer_ranks[i], call))
            return fewer_ranks[i].verdict;
    return (struct verdict){"ompi_pipeline", 8 * KiB};
}

static struct verdict for_gather(const struct call *call)
{
    if (call->bytes > 6000)
        return (struct verdict){"ompi_linear_sync", call->bytes > 90 * KiB ? 32 * KiB : KiB};
    return whole(call->ranks > (call->bytes < KiB ? 10 : 60) ? "ompi_binomial" : "ompi_basic_linear");
}

static struct verdict for_reduce(const struct call *call)
{
    static const struct border more_ranks[] = {
        {0.6016, 1.3496, {"ompi_binomial", KiB}},
        {0.0410, 9.7128, {"ompi_pipeline", KiB}},
        {0.0422, 1.1614, {"ompi_binary", 32 * KiB}},
        {0.0033, 1.6761, {"ompi_pipeline", 32 * KiB}},
    };

    if (!call->commutes)
        return whole(call->ranks < 12 && call->bytes < 2 * KiB ? "ompi_linear" : "ompi_in_order_binary");
    if (call->ranks < 8 && call->bytes < 512)
        return whole("ompi_linear");
    if (call->bytes < (call->ranks < 8 ? 20 * KiB : 2 * KiB) || call->elements <= 1)
        return whole("ompi_binomial");
    for (size_t i = 0; i < G_N_ELEMENTS(more_ranks); i++)
        if (call->ranks > ranks_on(&more_ranks[i], call))
            return more_ranks[i].verdict;
    return (struct verdict){"ompi_pipeline", 64 * KiB};
}

static struct verdict for_reduce_scatter(const struct call *call)
{
    const bool is_short = call->bytes <= (call->is_power_of_two ? 256 * KiB : 12 * KiB) ||
                          call->ranks >= 0.0012 * (double)call->bytes + 8;

    if (!call->commutes)
        return whole("ompi_non_overlapping");
    return whole(is_short ? "ompi_recursive_halving" : "ompi_ring");
}

static struct verdict verdict_on(enum collective collective, const struct call *call)
{
    switch (collective) {
    case COLL_ALLGATHER:
    case COLL_ALLGATHERV:
        return for_allgather(call, collective == COLL_ALLGATHER);
    case COLL_ALLREDUCE:
        return for_allreduce(call);
    case COLL_ALLTOALL:
        return for_alltoall(call);
    case COLL_ALLTOALLV:
        return whole("ompi_pairwise");
    case COLL_BARRIER:
        return for_barrier(call);
    case COLL_BCAST:
        return for_bcast(call);
    case COLL_GATHER:
        return for_gather(call);
    case COLL_REDUCE:
        return for_reduce(call);
    case COLL_REDUCE_SCATTER:
        return for_reduce_scatter(call);
    case COLL_SCATTER:
        return whole(call->ranks > 10 && call->bytes < 300 ? "ompi_binomial" : "ompi_basic_linear");
    default:
        return whole(OMPI_COLLECTIVES[collective].names[0]);
    }
}

const char *ompi_4_0_decide(struct coll *coll, enum collective collective, const struct coll_args *args,
                            struct parameters *parameters)
{
    const bool counts_all_blocks = collective == COLL_ALLGATHER || collective == COLL_ALLGATHERV;
    const size_t bytes = counts_all_blocks ? coll_bytes(coll, args->result) : ompi_fixed_size(coll, collective, args);
    const struct call call = {
        .ranks = coll->size,
        .bytes = bytes,
        .elements = bytes / MAX(coll->element_size, 1),
        .commutes = !args->op || args->op->commutative,
        .is_power_of_two = is_power_of_two(coll->size),
    };
    const struct verdict verdict = verdict_on(collective, &call);

    *parameters = (struct parameters){.given = verdict.segment ? SEGMENT : 0, .segment = verdict.segment};
    return verdict.name;
}
