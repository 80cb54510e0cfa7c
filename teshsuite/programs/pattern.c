/* pattern NAME BYTES [REPEATS] [NAME BYTES REPEATS]...: runs each pattern of communication and prints the time, in
 * microseconds, at which each rank finishes it. It builds with any MPI. With PATTERN_SKEW set, each rank sleeps before
 * each repeat for a random time of up to that many microseconds. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct run {
    int rank;
    int size;
    int count; /* of floats in a block */
    float *sent;
    float *received;
};

static void ping_pong(const struct run *run)
{
    const int last = run->size - 1;

    if (run->rank == 0) {
        MPI_Send(run->sent, run->count, MPI_FLOAT, last, 0, MPI_COMM_WORLD);
        MPI_Recv(run->received, run->count, MPI_FLOAT, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (run->rank == last) {
        MPI_Recv(run->received, run->count, MPI_FLOAT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(run->sent, run->count, MPI_FLOAT, 0, 0, MPI_COMM_WORLD);
    }
}

static void halo(const struct run *run)
{
    const int next = (run->rank + 1) % run->size;
    const int previous = (run->rank + run->size - 1) % run->size;
    MPI_Request requests[4];
    MPI_Status statuses[4];

    MPI_Irecv(run->received, run->count, MPI_FLOAT, previous, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(run->received + run->count, run->count, MPI_FLOAT, next, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(run->sent, run->count, MPI_FLOAT, next, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(run->sent, run->count, MPI_FLOAT, previous, 1, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, statuses);
}

/* Rank 0 answers the others in the order in which their messages match, so any race would show in the times. */
static void wildcards(const struct run *run)
{
    MPI_Status status;

    for (int i = 1; i < run->size && run->rank == 0; i++) {
        MPI_Recv(run->received, run->count, MPI_FLOAT, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, &status);
        MPI_Ssend(run->sent, run->count, MPI_FLOAT, status.MPI_SOURCE, 3, MPI_COMM_WORLD);
    }
    if (run->rank > 0)
        MPI_Sendrecv(run->sent, run->count, MPI_FLOAT, 0, 2, run->received, run->count, MPI_FLOAT, 0, 3, MPI_COMM_WORLD,
                     &status);
}

/* Blocks run from half to one and a half times the count; with `gaps`, every third is empty. */
static int uneven_count(const struct run *run, int from, int to, int gaps)
{
    if (gaps && (from + 2 * to) % 3 == 0)
        return 0;
    return run->count / 2 + (int)((long)run->count * ((from * 31 + to * 17) % 23) / 22);
}

static void alltoallv(const struct run *run, int gaps)
{
    int *lists = calloc(3 * (size_t)run->size, sizeof(int));
    int *sent = lists;
    int *received = lists + run->size;
    int *starts = lists + 2 * run->size;

    for (int peer = 0; peer < run->size; peer++) {
        sent[peer] = uneven_count(run, run->rank, peer, gaps);
        received[peer] = uneven_count(run, peer, run->rank, gaps);
        starts[peer] = 2 * run->count * peer;
    }
    MPI_Alltoallv(run->sent, sent, starts, MPI_FLOAT, run->received, received, starts, MPI_FLOAT, MPI_COMM_WORLD);
    free(lists);
}

static void perform(const char *name, const struct run *run)
{
    float *in = run->sent;
    float *out = run->received;
    const int count = run->count;
    MPI_Comm world = MPI_COMM_WORLD;

    if (strcmp(name, "pingpong") == 0)
        ping_pong(run);
    else if (strcmp(name, "halo") == 0)
        halo(run);
    else if (strcmp(name, "wildcards") == 0)
        wildcards(run);
    else if (strcmp(name, "alltoallv") == 0 || strcmp(name, "sparse") == 0)
        alltoallv(run, name[0] == 's');
    else if (strcmp(name, "alltoall") == 0)
        MPI_Alltoall(in, count, MPI_FLOAT, out, count, MPI_FLOAT, world);
    else if (strcmp(name, "allreduce") == 0)
        MPI_Allreduce(in, out, count, MPI_FLOAT, MPI_SUM, world);
    else if (strcmp(name, "bcast") == 0)
        MPI_Bcast(in, count, MPI_FLOAT, 0, world);
    else if (strcmp(name, "reduce") == 0)
        MPI_Reduce(in, out, count, MPI_FLOAT, MPI_SUM, 0, world);
    else if (strcmp(name, "gather") == 0)
        MPI_Gather(in, count, MPI_FLOAT, out, count, MPI_FLOAT, 0, world);
    else if (strcmp(name, "scatter") == 0)
        MPI_Scatter(in, count, MPI_FLOAT, out, count, MPI_FLOAT, 0, world);
    else if (strcmp(name, "allgather") == 0)
        MPI_Allgather(in, count, MPI_FLOAT, out, count, MPI_FLOAT, world);
    else if (strcmp(name, "reduce_scatter_block") == 0)
        MPI_Reduce_scatter_block(in, out, count, MPI_FLOAT, MPI_SUM, world);
    else if (strcmp(name, "scan") == 0)
        MPI_Scan(in, out, count, MPI_FLOAT, MPI_SUM, world);
    else if (strcmp(name, "barrier") == 0)
        MPI_Barrier(world);
    else
        MPI_Abort(world, 2);
}

static useconds_t delay(int rank, long repeat, unsigned long most)
{
    unsigned long bits = ((unsigned long)rank << 32 | (unsigned long)repeat) * 0x9e3779b97f4a7c15UL;

    bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9UL;
    return (useconds_t)((bits >> 33) % (most + 1));
}

int main(int argc, char **argv)
{
    const char *skew = getenv("PATTERN_SKEW");
    struct run run;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &run.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &run.size);
    for (char **words = argv + 1; words + 1 < argv + argc; words += 3) {
        const long repeats = words[2] ? strtol(words[2], NULL, 10) : 1;

        run.count = (int)(strtol(words[1], NULL, 10) / (long)sizeof(float));
        run.sent = calloc(2 * (size_t)run.count * (size_t)run.size + 1, sizeof(float));
        run.received = calloc(2 * (size_t)run.count * (size_t)run.size + 1, sizeof(float));
        for (long i = 0; i < repeats; i++) {
            if (skew)
                usleep(delay(run.rank, i, strtoul(skew, NULL, 10)));
            perform(words[0], &run);
        }
        printf("%s/%s/%d %.4f\n", words[0], words[1], run.rank, MPI_Wtime() * 1e6);
        free(run.sent);
        free(run.received);
    }
    MPI_Finalize();
    return 0;
}
