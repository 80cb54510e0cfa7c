/* The C++ files that talk to SimGrid form a module, which is loaded on first use: SimGrid brings some twenty libraries,
 * and loading them takes longer than many a simulation. module.c forwards the calls of bridge.h to it. */
#ifndef COLLSIM_PLATFORM_SIMGRID_MODULE_H
#define COLLSIM_PLATFORM_SIMGRID_MODULE_H

#define IN_SIMGRID_MODULE(name)                                                                                        \
    __extension__({                                                                                                    \
        static void *found;                                                                                            \
        if (!found)                                                                                                    \
            found = simgrid_module_find(#name);                                                                        \
        (__typeof__(&(name)))found;                                                                                    \
    })

/* Ends the process with a message if the installation is broken. */
void *simgrid_module_find(const char *name);

#endif
