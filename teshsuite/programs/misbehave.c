/* misbehave HOW: a program that goes wrong in the named way, mostly on rank 1. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static const char *how;
static int data[1 << 16];
static int result[1 << 16];

static int is(const char *name)
{
    return strcmp(how, name) == 0;
}

static void disagree(int odd)
{
    if (is("collective") && odd)
        MPI_Barrier(WORLD);
    else if (is("collective") || is("root") || is("size") || (is("missing") && !odd))
        MPI_Bcast(data, 1 + (is("size") && odd), MPI_INT, is("root") && odd, WORLD);
    else if (is("operation"))
        MPI_Allreduce(data, result, 1, MPI_INT, odd ? MPI_MAX : MPI_SUM, WORLD);
    else if (is("datatype"))
        MPI_Allreduce(data, result, 1, odd ? MPI_FLOAT : MPI_INT, MPI_SUM, WORLD);
    else if (is("block"))
        MPI_Gatherv(data, 1 + odd, MPI_INT, result, (int[]){1, 1}, (int[]){0, 1}, MPI_INT, 0, WORLD);
}

static void *send_once_blocked(void *unused)
{
    while (access("blocked", F_OK) != 0)
        usleep(1000);
    MPI_Send(data, 1, MPI_INT, 1, 0, WORLD);
    return unused;
}

/* Rank 0's message leaves only when it has blocked, and the answer never comes. */
static void overlap_threads(int rank)
{
    pthread_t thread;

    if (rank == 0) {
        pthread_create(&thread, NULL, send_once_blocked, NULL);
        MPI_Sendrecv_replace(data, 1, MPI_INT, 1, 0, 1, 0, WORLD, MPI_STATUS_IGNORE);
    } else {
        MPI_Recv(data, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        fclose(fopen("blocked", "w"));
        pause();
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature */
static void send_in_operation(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)inout;
    MPI_Send(in, *count, *type, 0, 0, WORLD);
}

static void reduce_by_sending(void)
{
    MPI_Op op = MPI_OP_NULL;

    MPI_Op_create(send_in_operation, 1, &op);
    MPI_Allreduce(data, result, 1, MPI_INT, op, WORLD);
}

static void fail_alone(void)
{
    if (is("crash"))
        raise(SIGSEGV);
    else if (is("abort"))
        MPI_Abort(WORLD, 7);
    else if (is("exit"))
        exit(5);
    else if (is("return"))
        exit(0);
    else if (is("error"))
        MPI_Send(data, 1, MPI_INT, 99, 0, WORLD);
    else if (is("unreceived"))
        MPI_Send(data, 1, MPI_INT, 0, 8, WORLD);
    while (is("flood"))
        MPI_Send(data, 1000, MPI_INT, 0, 0, WORLD);
}

int main(int argc, char **argv)
{
    int rank = 0;

    how = argv[1];
    if (is("early"))
        MPI_Barrier(WORLD);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    printf("%d\n", getpid());
    if (rank == 1)
        fail_alone();
    /* With a second argument, the others never come back to MPI. */
    for (volatile int forever = argc > 2; forever;)
        continue;
    if (is("receives"))
        MPI_Recv(data, 1, MPI_INT, rank ? MPI_ANY_SOURCE : 1, rank ? MPI_ANY_TAG : 42, WORLD, MPI_STATUS_IGNORE);
    else if (is("sends"))
        MPI_Send(data, 1 << 16, MPI_INT, !rank, 3, WORLD);
    else if (is("threads"))
        overlap_threads(rank);
    else if (is("nested"))
        reduce_by_sending();
    else if (is("barrier") && rank != 1)
        MPI_Barrier(WORLD);
    disagree(rank == 1);
    MPI_Finalize();
    if (is("finalized"))
        MPI_Barrier(WORLD);
    return is("late") && rank == 1 ? 9 : 0;
}
