#include "sim/context_switch.h"

#include <boost/context/detail/fcontext.hpp>

namespace fcontext = boost::context::detail;

namespace
{

struct Start {
    void (*entry)(void *caller, void *data);
    void *data;
};

void trampoline(fcontext::transfer_t from)
{
    const Start *start = static_cast<Start *>(from.data);

    start->entry(from.fctx, start->data);
}

} // namespace

void *context_start(void *stack_top, size_t stack_size, void (*entry)(void *caller, void *data), void *data)
{
    Start start = {entry, data};

    return fcontext::jump_fcontext(fcontext::make_fcontext(stack_top, stack_size, trampoline), &start).fctx;
}

void *context_switch(void *context)
{
    return fcontext::jump_fcontext(context, nullptr).fctx;
}
