/* mixed FIRST: an allreduce whose odd ranks have their buffers on GPUs, and which the rank FIRST enters first. */
#include <mpi.h>
#include <smpi-cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    COUNT = 1000000
};

int main(int argc, char **argv)
{
    int rank = 0;
    int sum = 0;
    void *buffer = NULL;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    (rank % 2 ? cudaMalloc : cudaMallocHost)(&buffer, COUNT * sizeof(int));
    cudaMemcpy(buffer, &rank, sizeof rank, cudaMemcpyDefault);
    if (rank != strtol(argv[1], NULL, 10))
        usleep(1000);
    MPI_Allreduce(MPI_IN_PLACE, buffer, COUNT, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    cudaMemcpy(&sum, buffer, sizeof sum, cudaMemcpyDefault);
    printf("%d\n", sum);
    return MPI_Finalize();
}
