#include "cuda/rank/gpus.h"
#include "smpi/messages/link.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static pthread_mutex_t call_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_once_t listed = PTHREAD_ONCE_INIT;
static struct wire_gpu *node_gpus;
static int *visible; /* the node's number for each device */
static int visible_count;

void collsim_gpu_enter(struct call *call, const char *name, const void *place)
{
    call_begin(call, name, MPI_COMM_WORLD, link_phase() == WIRE_ATTACHED ? CALL_TIMED : CALL_ANY_TIME, place);
    pthread_mutex_lock(&call_lock);
}

void collsim_gpu_leave(struct call *call)
{
    pthread_mutex_unlock(&call_lock);
    call_end(call);
}

void collsim_gpu_refuse(const char *format, ...)
{
    char reason[WIRE_REASON_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    link_open();
    link_abort(STATUS_BAD_INPUT, "%s", reason);
}

const struct wire_gpu_settings *collsim_gpu_settings(void)
{
    link_open();
    return &link_settings()->gpus;
}

/* As in CUDA, the list ends at the first item that is no device. */
static void list_devices(void)
{
    const char *list = getenv("CUDA_VISIBLE_DEVICES");

    link_open();

    const int count = (int)(link_host()->gpus.bytes / sizeof *node_gpus);
    node_gpus = link_bytes(link_host()->gpus);
    visible = allocate((size_t)count + 1, sizeof *visible);
    while (visible_count < count) {
        char *end = NULL;
        const long gpu = list ? strtol(list, &end, 10) : visible_count;

        if (list && end == list && (*list == 'G' || *list == 'M'))
            collsim_gpu_refuse("CUDA_VISIBLE_DEVICES has '%s', but simulated GPUs go by number", list);
        if ((list && end == list) || gpu < 0 || gpu >= count)
            break;
        visible[visible_count++] = (int)gpu;
        if (list)
            list = end + (*end == ',');
    }
}

int collsim_gpu_count(void)
{
    pthread_once(&listed, list_devices);
    return visible_count;
}

int *collsim_gpu_current(void)
{
    static _Thread_local int current;

    return &current;
}

struct wire_gpu *collsim_gpu_of(int device)
{
    return device >= 0 && device < collsim_gpu_count() ? &node_gpus[visible[device]] : NULL;
}

int collsim_gpu_memory(int device)
{
    return FIRST_GPU_MEMORY + visible[device];
}

int collsim_gpu_node(void)
{
    return link_host()->number;
}

void collsim_gpu_hold_card(bool held)
{
    TEMP_FAILURE_RETRY(flock(link_arena_file(), held ? LOCK_EX : LOCK_UN));
}

bool collsim_gpu_kernels_take_time(void)
{
    return link_host()->compute_scale > 0;
}
