/* MPI_Alloc_mem. */
#include "smpi/info.h"

#include <stdlib.h>

static size_t alignment_of(const struct info *info)
{
    const char *text = info_value(info, "mpi_minimum_memory_alignment");
    char *end = NULL;
    const long wanted = text ? strtol(text, &end, 10) : 1;

    if (wanted < 1 || (wanted & (wanted - 1)) || (end && *end))
        reject(MPI_ERR_INFO_VALUE, "mpi_minimum_memory_alignment is '%s', not a power of two", text);
    return (size_t)wanted > _Alignof(max_align_t) ? (size_t)wanted : _Alignof(max_align_t);
}

MPI_DEFINE(Alloc_mem)(MPI_Aint size, MPI_Info info, void *pointer)
{
    LOCAL_CALL(MPI_COMM_WORLD);
    void **memory = REQUIRED(pointer);

    if (size < 0)
        reject(MPI_ERR_ARG, "the size %ld is negative", size);
    if (posix_memalign(memory, alignment_of(info_get(info)), size ? (size_t)size : 1) != 0)
        reject(MPI_ERR_NO_MEM, "there is no memory for %ld bytes", size);
    return MPI_SUCCESS;
}

MPI_DEFINE(Free_mem)(void *base)
{
    free(base);
    return MPI_SUCCESS;
}
