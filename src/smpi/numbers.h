/* Lets a function and its large-count form share one body. */
#ifndef COLLSIM_SMPI_NUMBERS_H
#define COLLSIM_SMPI_NUMBERS_H

#include "smpi/call.h"

/* DEFINE(suffix, count type) defines functions whose names end in the suffix. */
#define FOR_BOTH_COUNTS(DEFINE) DEFINE(, int) DEFINE(_c, MPI_Count)

/* An argument that is an array of int, or of MPI_Count or MPI_Aint. */
struct numbers {
    const void *array;
    bool wide;
    const char *name;
};

#define NUMBERS(array) ((struct numbers){array, sizeof *(array) == sizeof(MPI_Count), #array})

static inline MPI_Count number_at(struct numbers numbers, MPI_Count index)
{
    if (!numbers.array)
        reject(MPI_ERR_ARG, "%s is NULL", numbers.name);
    return numbers.wide ? ((const MPI_Count *)numbers.array)[index] : ((const int *)numbers.array)[index];
}

/* MPI_UNDEFINED if it is too large. */
static inline int narrowed(MPI_Count number)
{
    return number == (int)number ? (int)number : MPI_UNDEFINED;
}

#endif
