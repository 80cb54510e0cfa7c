#ifndef COLLSIM_SIM_EXECUTABLE_H
#define COLLSIM_SIM_EXECUTABLE_H

#include "base/error.h"

enum executable_kind {
    DYNAMIC_EXECUTABLE,
    STATIC_EXECUTABLE,
    OTHER_EXECUTABLE, /* such as a script */
};

enum executable_kind executable_kind_of(const char *path);

/* The path of a program, looked up as a shell would and then in the working directory, as mpirun does.
 * Refuses one that the dynamic loader would not start, since it could not take our library. */
char *executable_find(const char *name, GError **error);

#endif
