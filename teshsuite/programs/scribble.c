/* scribble SEED: a correct exchange, during which one rank overwrites some of the memory that it shares with the
 * simulator. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    STEPS = 6,
    CONTROL_BYTES = 8192, /* more than the header and four slots */
    HEAP_BYTES = 24576,   /* about what four ranks use */
};

static uint64_t state;

static size_t draw(size_t bound)
{
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)(state >> 33) % bound;
}

/* The control part is at the start of the file. */
static unsigned char *find_mapping(int wants_control)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    unsigned char *found = NULL;
    char line[512];

    while (maps && !found && fgets(line, sizeof line, maps))
        if (strstr(line, "memfd:collsim") && (strstr(line, " 00000000 ") != NULL) == wants_control)
            found = (unsigned char *)strtoull(line, NULL, 16); /* NOLINT(performance-no-int-to-ptr) */
    if (!found)
        MPI_Abort(MPI_COMM_WORLD, 99);
    fclose(maps);
    return found;
}

static void scribble(void)
{
    const int in_control = draw(3) > 0;
    const size_t range = in_control ? CONTROL_BYTES / 2 : HEAP_BYTES;
    const size_t length = (size_t)1 << draw(12);
    const size_t filling = draw(3);
    unsigned char *mapping = find_mapping(in_control);

    for (size_t times = length < 16 ? 24 : 1; times > 0; times--) {
        unsigned char *start = mapping + draw(range);

        for (size_t i = 0; i < length; i++)
            start[i] = (unsigned char)(filling == 2 ? draw(256) : 255 * filling);
    }
}

int main(int argc, char **argv)
{
    int rank = 0;
    int size = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    state = strtoull(argv[1], NULL, 10);
    draw(1);

    const size_t culprit = draw((size_t)size);
    const size_t moment = draw(STEPS);
    for (size_t step = 0; step < STEPS; step++) {
        MPI_Request requests[3];
        MPI_Status statuses[3];
        int received = 0;
        int sum = 0;

        MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Issend(&rank, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, &requests[1]);
        MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[2]);
        if (step == moment && (size_t)rank == culprit)
            scribble();
        MPI_Waitall(3, requests, statuses);
    }
    MPI_Finalize();
    return 0;
}
