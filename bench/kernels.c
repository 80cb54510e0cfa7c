/* Times MPI_Reduce_local beside memcpy on long vectors. All count the bytes of one vector, although a reduction reads
 * two. So does memcmp, which shows what the memory allows. Run it with --cfg=smpi/libc-clocks:no. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    BYTES = 256 << 20,
    TRIES = 5,
};

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The best of a few tries; a copy for MPI_REPLACE, and a comparison for MPI_NO_OP. */
static double bandwidth(char *target, char *source, MPI_Datatype type, MPI_Op op)
{
    double best = 0;
    int size = 0;

    MPI_Type_size(type, &size);
    for (int i = 0; i < TRIES; i++) {
        /* Ordinary numbers in every type. */
        memset(target, 0x3c, BYTES);
        memset(source, 0x3c, BYTES);

        const double start = now();
        if (op == MPI_REPLACE)
            memcpy(target, source, BYTES);
        else if (op != MPI_NO_OP)
            MPI_Reduce_local(source, target, BYTES / size, type, op);
        else if (memcmp(target, source, BYTES) != 0)
            abort();

        const double rate = BYTES / (now() - start);
        best = rate > best ? rate : best;
    }
    return best;
}

#define KERNEL(op, type)                                                                                               \
    {                                                                                                                  \
#op, #type, op, type                                                                                           \
    }

int main(int argc, char **argv)
{
    const struct {
        const char *op_name;
        const char *type_name;
        MPI_Op op;
        MPI_Datatype type;
    } kernels[] = {
        KERNEL(MPI_SUM, MPI_FLOAT),    KERNEL(MPI_SUM, MPI_DOUBLE),     KERNEL(MPI_MAX, MPI_DOUBLE),
        KERNEL(MPI_PROD, MPI_FLOAT),   KERNEL(MPI_SUM, MPI_INT),        KERNEL(MPI_MIN, MPI_INT64_T),
        KERNEL(MPI_BXOR, MPI_UINT8_T), KERNEL(MPI_SUM, MPIX_C_FLOAT16), KERNEL(MPI_SUM, MPIX_BFLOAT16),
    };
    char *target = malloc(BYTES);
    char *source = malloc(BYTES);

    MPI_Init(&argc, &argv);

    const double copy = bandwidth(target, source, MPI_BYTE, MPI_REPLACE);
    const double comparison = bandwidth(target, source, MPI_BYTE, MPI_NO_OP);
    printf("%-26s %5.1f GB/s\n", "memcpy", copy * 1e-9);
    printf("%-26s %5.1f GB/s %4.0f%%\n", "memcmp", comparison * 1e-9, 100 * comparison / copy);
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        const double rate = bandwidth(target, source, kernels[i].type, kernels[i].op);

        printf("%-9s %-16s %5.1f GB/s %4.0f%%\n", kernels[i].op_name, kernels[i].type_name, rate * 1e-9,
               100 * rate / copy);
    }
    free(target);
    free(source);
    return MPI_Finalize();
}
