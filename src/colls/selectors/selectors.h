/* The rows that choose among other rows. */
#ifndef COLLSIM_COLLS_SELECTORS_H
#define COLLSIM_COLLS_SELECTORS_H

#include "colls/table.h"

typedef const char *selector(struct coll *coll, enum collective collective, const struct coll_args *args,
                             struct parameters *parameters);

selector select_ompi, select_ompi_4_0, select_mpich, select_nccl, select_fastest;

/* SimGrid's own versions, which its `default` rows hand over to. */
selector select_simgrid_alltoall, select_simgrid_reduce_scatter;

selector select_mvapich2_bcast;

#endif
