#include "trace/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int recording_open(GError **error)
{
    g_autofree char *path = NULL;
    const int file = g_file_open_tmp("collsim-XXXXXX", &path, error);

    if (file >= 0) {
        unlink(path);
        fcntl(file, F_SETFD, FD_CLOEXEC);
    }
    return file;
}

static bool add_chunk(struct trace *trace, const struct record *chunk)
{
    const int rank = chunk[0].request;

    /* Its rank was killed before it could sign. */
    if (chunk[0].kind == RECORD_UNUSED)
        return true;
    if (chunk[0].kind != RECORD_CHUNK || rank < 0 || rank >= trace->size)
        return false;
    for (int i = 1; i < RECORDS_PER_CHUNK && chunk[i].kind != RECORD_UNUSED; i++)
        if (!trace_add(trace, rank, &chunk[i]))
            return false;
    return true;
}

bool recording_read(int file, struct trace *trace, GError **error)
{
    const ssize_t size = RECORDS_PER_CHUNK * sizeof(struct record);
    g_autofree struct record *chunk = g_new(struct record, RECORDS_PER_CHUNK);
    ssize_t got = 0;

    do
        got = read(file, chunk, (size_t)size);
    while (got == size && add_chunk(trace, chunk));
    if (got < 0)
        fail(error, STATUS_FAILURE, "cannot read the trace records back: %s", g_strerror(errno));
    else if (got == size)
        fail(error, STATUS_FAILURE, "the program overwrote its trace records; look for a stray pointer");
    close(file);
    return got >= 0 && got < size;
}
