/* Boost.Context behind C names: its own are mangled in newer releases. */
#ifndef COLLSIM_SIM_CONTEXT_SWITCH_H
#define COLLSIM_SIM_CONTEXT_SWITCH_H

#include <glib.h>

G_BEGIN_DECLS

/* Switches to a new context that calls `entry`, which must never return, with the caller's. */
void *context_start(void *stack_top, size_t stack_size, void (*entry)(void *caller, void *data), void *data);

/* Suspends the caller, and returns the context that later switches back to it. */
void *context_switch(void *context);

G_END_DECLS

#endif
