#include "smpi/call.h"

#include "smpi/clock.h"
#include "smpi/errhandler.h"
#include "smpi/messages/link.h"
#include "smpi/stub.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct temporary {
    struct temporary *next;
    max_align_t memory[];
};

static _Thread_local struct call *current;
static _Thread_local int last_class;
static _Thread_local char last_reason[MPI_MAX_ERROR_STRING / 2];

void call_begin(struct call *call, const char *name, MPI_Comm comm, enum call_kind kind, const void *place)
{
    if (kind != CALL_ANY_TIME && link_phase() != WIRE_ATTACHED)
        link_abort(EXIT_FAILURE, "%s was called %s", name,
                   link_phase() == WIRE_UNATTACHED ? "before MPI_Init" : "after MPI_Finalize");
    call->name = name;
    call->comm = comm;
    call->route.handler = 0;
    call->stopped_clock = kind == CALL_TIMED && clock_stop_at(place);
    call->temporaries = NULL;
    call->outer = current;
    current = call;
}

void call_end(struct call *call)
{
    while (call->temporaries) {
        struct temporary *first = call->temporaries;

        call->temporaries = first->next;
        free(first);
    }
    current = call->outer;
    if (call->stopped_clock)
        clock_resume();
}

struct call *call_current(void)
{
    return current;
}

void reject(int error_class, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(last_reason, sizeof last_reason, format, arguments);
    va_end(arguments);
    last_class = error_class;
    _longjmp(current->on_error, 1);
}

int call_failed(struct call *call)
{
    const int code = last_class;

    errhandler_invoke(call, code);
    return code;
}

const char *call_last_reason(int error_class)
{
    return error_class == last_class ? last_reason : "";
}

void fail_unimplemented(const char *name)
{
    link_abort(EXIT_FAILURE, "%s is not implemented by collsim", name);
}

MPI_Count checked_count(MPI_Count count)
{
    if (count < 0)
        reject(MPI_ERR_COUNT, "the count %ld is negative", count);
    return count;
}

static void *or_abort(void *memory, size_t count, size_t item_size)
{
    if (!memory)
        link_abort(EXIT_FAILURE, "no memory for %zu items of %zu bytes", count, item_size);
    return memory;
}

void *allocate(size_t count, size_t item_size)
{
    return or_abort(calloc(count ? count : 1, item_size ? item_size : 1), count, item_size);
}

void *reallocate(void *memory, size_t count, size_t item_size)
{
    return or_abort(reallocarray(memory, count, item_size), count, item_size);
}

void *allocate_copy(const void *source, size_t count, size_t item_size)
{
    return memcpy(allocate(count, item_size), source, count * item_size);
}

void *temporary(size_t count, size_t item_size)
{
    struct temporary *block = allocate(1, sizeof *block + count * item_size);

    block->next = current->temporaries;
    current->temporaries = block;
    return block->memory;
}

void give_string(char *buffer, int *length, size_t size, const char *text)
{
    const int whole = snprintf(REQUIRED(buffer), size, "%s", text);

    *REQUIRED(length) = (size_t)whole < size ? whole : (int)size - 1;
}
