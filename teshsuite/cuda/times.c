/* Prints how many microseconds things take on round.xml, and checks the data that they move.
 * `times streams` needs one rank, `times messages` four and `times collectives` two. */
#include <mpi.h>
#include <smpi-cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPECT(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
#define OK(call) EXPECT((call) == cudaSuccess)

enum {
    BYTES = 10000000,
    INTS = BYTES / sizeof(int),
};

static int rank;
static double start;
static int *pinned;
static int *first;
static int *second;

static void report(const char *what)
{
    double seconds = MPI_Wtime() - start;

    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0 && what)
        printf("%s %.0f\n", what, seconds * 1e6);
    start = MPI_Wtime();
}

static void put(int *on_device, int value)
{
    for (int i = 0; i < INTS; i++)
        pinned[i] = value;
    OK(cudaMemcpy(on_device, pinned, BYTES, cudaMemcpyHostToDevice));
}

static int last_of(const int *buffer)
{
    int value = 0;

    OK(cudaMemcpy(&value, buffer + INTS - 1, sizeof value, cudaMemcpyDefault));
    return value;
}

static void upload(cudaStream_t stream)
{
    OK(cudaMemcpyAsync(first, pinned, BYTES, cudaMemcpyHostToDevice, stream));
}

static void download(cudaStream_t stream)
{
    OK(cudaMemcpyAsync(pinned, second, BYTES, cudaMemcpyDeviceToHost, stream));
}

static void finish(const char *what)
{
    OK(cudaDeviceSynchronize());
    report(what);
}

static void time_copies(void)
{
    void *peer = NULL;
    void *pageable = calloc(BYTES, 1);

    put(first, 7);
    report("upload");
    OK(cudaMemcpy(second, first, BYTES, cudaMemcpyDeviceToDevice));
    finish("within");
    EXPECT(last_of(second) == 7);
    OK(cudaMemset(second, 1, BYTES));
    finish("memset");
    EXPECT(last_of(second) == 0x01010101);
    OK(cudaSetDevice(1));
    OK(cudaMalloc(&peer, BYTES));
    OK(cudaMemcpy(peer, first, BYTES, cudaMemcpyDefault));
    finish("peer");
    OK(cudaSetDevice(0));
    OK(cudaMemcpyAsync(pageable, first, BYTES, cudaMemcpyDeviceToHost, NULL));
    report("pageable-blocks");
    free(pageable);
}

static void time_streams(void)
{
    cudaStream_t a = NULL;
    cudaStream_t b = NULL;
    cudaStream_t apart = NULL;
    cudaEvent_t before = NULL;
    cudaEvent_t after = NULL;
    float milliseconds = 0;

    OK(cudaStreamCreate(&a));
    OK(cudaStreamCreate(&b));
    OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    OK(cudaEventCreate(&before));
    OK(cudaEventCreate(&after));
    upload(a);
    report("posted");
    download(a);
    finish("one-stream");
    upload(a);
    download(b);
    finish("both-ways");
    upload(a);
    upload(b);
    finish("one-link");
    upload(a);
    download(NULL);
    upload(b);
    finish("default-orders");
    upload(apart);
    download(NULL);
    finish("non-blocking");
    OK(cudaEventRecord(before, a));
    upload(a);
    OK(cudaEventRecord(after, a));
    OK(cudaStreamWaitEvent(b, after, 0));
    download(b);
    EXPECT(cudaEventQuery(after) == cudaErrorNotReady);
    OK(cudaStreamSynchronize(b));
    report("event-orders");
    OK(cudaEventElapsedTime(&milliseconds, before, after));
    printf("elapsed %.0f\n", (double)milliseconds * 1e3);
    upload(a);
    while (cudaStreamQuery(a) == cudaErrorNotReady)
        continue;
    report("polled");
    upload(a);
    OK(cudaStreamDestroy(a));
    finish("destroyed");
    OK(cudaStreamCreate(&a));
    upload(a);
    OK(cudaStreamDestroy(a));
    download(NULL);
    finish("default-follows-destroyed");
}

static void time_message(const char *what, int *from, int receiver, int *to)
{
    put(first, rank + 1);
    report(NULL);
    if (rank == 0)
        MPI_Send(from, INTS, MPI_INT, receiver, 0, MPI_COMM_WORLD);
    if (rank == receiver)
        MPI_Recv(to, INTS, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    report(what);
    EXPECT(rank != receiver || last_of(to) == 1);
}

/* The receive comes 5 ms late, when an eager message has long been on the receiver's host. */
static void time_late_receive(const char *what, int *from)
{
    report(NULL);
    if (rank == 0)
        MPI_Send(from, INTS, MPI_INT, 1, 0, MPI_COMM_WORLD);
    if (rank == 1) {
        usleep(5000);
        MPI_Recv(second, INTS, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    report(what);
}

static void time_messages(void)
{
    MPI_Win window;

    time_message("host-host", pinned, 1, pinned);
    time_message("gpu-gpu", first, 1, second);
    time_message("host-gpu", pinned, 1, second);
    time_message("gpu-host", first, 1, pinned);
    time_message("remote", first, 2, second);
    time_late_receive("late-from-host", pinned);
    time_late_receive("late-from-gpu", first);
    MPI_Win_create(second, BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    for (int gets = 0; gets < 2; gets++) {
        report(NULL);
        MPI_Win_fence(0, window);
        if (rank == 0 && gets)
            MPI_Get(pinned, INTS, MPI_INT, 1, 0, INTS, MPI_INT, window);
        else if (rank == 0)
            MPI_Put(first, INTS, MPI_INT, 1, 0, INTS, MPI_INT, window);
        MPI_Win_fence(0, window);
        report(gets ? "get-to-host" : "put");
    }
    MPI_Win_free(&window);
}

static void time_collectives(void)
{
    put(first, rank + 1);
    report(NULL);
    MPI_Allreduce(first, second, INTS, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    report("allreduce");
    EXPECT(last_of(second) == 3);
    MPI_Allreduce(MPI_IN_PLACE, second, INTS, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    report("in-place");
    EXPECT(last_of(second) == 6);
    MPI_Reduce(first, second, INTS, MPI_INT, MPI_MAX, 0, MPI_COMM_WORLD);
    report("reduce");
    EXPECT(last_of(second) == (rank ? 6 : 2));
    MPI_Bcast(first, INTS, MPI_INT, 0, MPI_COMM_WORLD);
    report("bcast");
    EXPECT(last_of(first) == 1);
}

int main(int argc, char **argv)
{
    const char *local_rank = getenv("MPI_LOCALRANKID");

    EXPECT(argc == 2 && local_rank);
    OK(cudaSetDevice((int)strtol(local_rank, NULL, 10)));
    OK(cudaMalloc((void **)&first, BYTES));
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    OK(cudaMalloc((void **)&second, BYTES));
    OK(cudaMallocHost((void **)&pinned, BYTES));
    if (strcmp(argv[1], "streams") == 0) {
        time_copies();
        time_streams();
    } else if (strcmp(argv[1], "messages") == 0) {
        time_messages();
    } else {
        time_collectives();
    }
    MPI_Finalize();
    OK(cudaFree(first));
    return 0;
}
