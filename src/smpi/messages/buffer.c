#include "smpi/messages/buffer.h"

#include "smpi/numbers.h"

static struct {
    void *start;
    MPI_Count size;
} attached;

void buffer_check_room(size_t bytes)
{
    if (bytes + MPI_BSEND_OVERHEAD > (size_t)attached.size)
        reject(MPI_ERR_BUFFER, "%zu bytes and MPI_BSEND_OVERHEAD do not fit in the attached buffer of %ld", bytes,
               attached.size);
}

static int attach(void *buffer, MPI_Count size)
{
    if (attached.start)
        reject(MPI_ERR_BUFFER, "a buffer is attached already");
    attached.size = checked_count(size);
    attached.start = buffer;
    return MPI_SUCCESS;
}

static MPI_Count detach(void *pointer, size_t count_size)
{
    const MPI_Count size = attached.size;

    *(void **)REQUIRED(pointer) = attached.start;
    attached.start = NULL;
    attached.size = 0;
    return count_size == sizeof(int) ? narrowed(size) : size;
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_BUFFERS(c, Count)                                                                                       \
    MPI_DEFINE(Buffer_attach##c)(void *buffer, Count size)                                                             \
        { LOCAL_CALL(MPI_COMM_WORLD); return attach(buffer, size); }                                                   \
    MPI_DEFINE(Buffer_detach##c)(void *pointer, Count *size)                                                           \
        { LOCAL_CALL(MPI_COMM_WORLD); *REQUIRED(size) = (Count)detach(pointer, sizeof *size); return MPI_SUCCESS; }
/* NOLINTEND(bugprone-macro-parentheses) */

FOR_BOTH_COUNTS(DEFINE_BUFFERS)
/* clang-format on */
