/* The `automatic` selector: times every candidate in a simulation of its own, with an idle network and no payload. */
#include "colls/needs.h"
#include "sim/collectives/member.h"

#include <string.h>

/* All that the winner depends on. Its fields are alike so that it has no padding, and compares as bytes. */
struct question {
    uint64_t kind;
    uint64_t element_size;
    uint64_t count; /* in a block */
    uint64_t root;
    uint64_t traits;
    uint64_t digest; /* of the ranks of a group, and of blocks that differ */
};

struct contest {
    struct coll *coll;
    const struct coll_args *args;
    struct question question;
    const struct algorithm **candidates; /* end with NULL */
    const struct algorithm *winner;
    double best_time;
};

struct heat {
    struct sim *sim;
    int running;
    double end;
    struct event deadline;
    bool too_slow;
};

static bool is_for_gpus(const struct coll *coll)
{
    return coll->member->instance->on_gpus && !coll->member->is_staged;
}

static void on_done(void *owner)
{
    struct heat *heat = owner;

    heat->running--;
    heat->end = heat->sim->now;
}

static void on_deadline(struct event *event)
{
    struct heat *heat = CONTAINER_OF(event, struct heat, deadline);

    heat->too_slow = heat->running > 0;
    if (heat->too_slow)
        fail(&heat->sim->failure, STATUS_FAILURE, "too slow");
}

static struct call_buffer buffer_of(const struct contest *contest, enum extent extent, int rank, const size_t *starts)
{
    const int size = contest->coll->size;

    if (starts && extent == ONE_BLOCK)
        return (struct call_buffer){.count = starts[rank + 1] - starts[rank]};
    if (starts)
        return (struct call_buffer){.count = starts[size], .starts = starts};
    return (struct call_buffer){.count = contest->question.count *
                                         (size_t)extent_blocks(extent, rank, contest->args->root, size)};
}

static void start_calls(const struct contest *contest, struct heat *heat, const int *members, const size_t *starts)
{
    const struct coll *coll = contest->coll;
    const struct coll_args *args = contest->args;
    const enum collective kind = (enum collective)contest->question.kind;
    struct communicator *communicator = communicator_open(heat->sim->collectives, 0, coll->size, members);
    const struct sim_setup *setup = &heat->sim->setup;
    const bool on_gpus = is_for_gpus(coll);
    g_autofree int *memories = on_gpus ? usual_gpu_memories(setup->platform, setup->slots, setup->ranks, NULL) : NULL;

    for (int rank = 0; rank < coll->size; rank++) {
        const int memory = memories ? memories[members[rank]] : HOST_MEMORY;

        collective_start(communicator,
                         &(struct collective_call){
                             .kind = kind,
                             .name = table_of(kind)->collective,
                             .rank = rank,
                             .root = args->root,
                             .in_place = args->in_place,
                             .may_skip = true,
                             .element_size = coll->element_size,
                             .input = buffer_in(buffer_of(contest, table_of(kind)->input, rank, starts), memory),
                             .result = buffer_in(buffer_of(contest, table_of(kind)->result, rank, starts), memory),
                             .reduction = {.op = args->op ? *args->op : (struct operation){0}},
                             .done = on_done,
                             .owner = heat,
                         });
    }
}

/* A candidate is stopped once it is slower than the best so far. SimGrid's engine cannot run inside itself. */
static bool run_heat(struct contest *contest, const struct algorithm *candidate, const int *members,
                     const size_t *starts, GError **error)
{
    const struct sim_setup *outer = &contest->coll->member->sim->setup;
    struct sim_setup setup = {.platform = outer->platform,
                              .engine = ENGINE_NATIVE,
                              .slots = outer->slots,
                              .ranks = outer->ranks,
                              .selection = *contest->coll->selection,
                              .gpus = outer->gpus};
    g_autoptr(GError) failure = NULL;

    setup.selection.chosen[contest->question.kind] = choice_of(candidate);

    g_autoptr(Sim) sim = sim_new(&setup, &failure);
    if (!sim)
        return refuse(error, "automatic times its candidates with the native engine, which cannot model %s",
                      platform_needs_simgrid(setup.platform));

    struct heat heat = {sim, contest->coll->size, .deadline = {.run = on_deadline}};
    if (contest->winner)
        sim_at(sim, &heat.deadline, contest->best_time, 0);
    start_calls(contest, &heat, members, starts);
    if (!sim_run(sim, &failure) && !heat.too_slow)
        return fail(error, failure->code, "while automatic timed its candidates: %s", failure->message);
    if (heat.running > 0)
        return heat.too_slow || fail(error, STATUS_DEADLOCK, "deadlock while automatic timed %s", candidate->name);
    if (!contest->winner || heat.end < contest->best_time) {
        contest->winner = candidate;
        contest->best_time = heat.end;
    }
    return true;
}

bool contest_run(struct contest *contest, GError **error)
{
    const struct coll *coll = contest->coll;
    const struct blocks *shared = table_shared_blocks((enum collective)contest->question.kind, contest->args);
    g_autofree int *members = g_new(int, (size_t)coll->size);
    g_autofree size_t *starts = shared ? g_new0(size_t, (size_t)coll->size + 1) : NULL;

    for (int rank = 0; rank < coll->size; rank++) {
        members[rank] = communicator_world_rank(coll->member->instance->communicator, coll_whole_rank(coll, rank));
        if (shared)
            starts[rank + 1] = block_start(shared, rank + 1);
    }
    for (const struct algorithm **candidate = contest->candidates; *candidate; candidate++)
        if (!run_heat(contest, *candidate, members, starts, error))
            return false;
    return true;
}

static struct question question_of(const struct coll *coll, enum collective kind, const struct coll_args *args)
{
    const struct blocks *shared = table_shared_blocks(kind, args);
    const struct operation op = args->op ? *args->op : (struct operation){0};
    const bool on_gpu = is_for_gpus(coll);
    struct question question = {
        kind,
        coll->element_size,
        table_block_length(kind, args, coll->size),
        (uint64_t)args->root,
        (uint64_t)(op.commutative | op.predefined << 1 | op.on_derived_type << 2 | args->in_place << 3 | on_gpu << 4),
        .digest = 0};

    /* Every rank of a step asks for itself, so the question must not depend on lengths that only some know. */
    if (coll->depth > 0 && table_of(kind)->traits & UNEVEN && !shared)
        question.count = 1;
    for (int rank = 0; coll->group && rank < coll->size; rank++)
        question.digest = digest_add(question.digest, (uint64_t)coll_whole_rank(coll, rank) + 1);
    for (int rank = 0; shared && rank <= coll->size; rank++)
        question.digest = digest_add(question.digest, block_start(shared, rank));
    return question;
}

/* The rows that run and apply. Those that do not would only hand over to one of these. NCCL's take only buffers on
 * GPUs, and only our own engine. */
static const struct algorithm **candidates_for(struct coll *coll, enum collective kind, const struct coll_args *args)
{
    struct coll probe = *coll;
    const bool with_nccl = is_for_gpus(coll) && coll->member->sim->setup.engine == ENGINE_NATIVE;
    int rows = 0;
    int found = 0;

    while (table_row(kind, rows))
        rows++;

    const struct algorithm **candidates = coll_memory(coll, (size_t)rows + 1, sizeof(struct algorithm *));
    for (int i = 0; i < rows; i++) {
        const struct algorithm *row = table_row(kind, i);

        probe.parameters = &row->preset;
        if (row->run && (with_nccl || !(row->needs & ON_GPUS)) && needs_are_met(row->needs, &probe, args))
            candidates[found++] = row;
    }
    return candidates;
}

const struct algorithm *member_fastest(struct coll *coll, enum collective kind, const struct coll_args *args)
{
    struct member *member = coll->member;
    struct communicator *communicator = member->instance->communicator;
    struct contest contest = {coll, args, .question = question_of(coll, kind, args)};
    g_autoptr(GBytes) key = g_bytes_new(&contest.question, sizeof contest.question);

    member->instance->asked_automatic = true;
    if (!communicator->winners)
        communicator->winners = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    contest.winner = g_hash_table_lookup(communicator->winners, key);
    if (!contest.winner) {
        contest.candidates = candidates_for(coll, kind, args);
        member->contest = &contest;
        coroutine_suspend(&member->coroutine);
        member->contest = NULL;
        g_hash_table_insert(communicator->winners, g_steal_pointer(&key), (void *)contest.winner);
    }
    return contest.winner;
}
