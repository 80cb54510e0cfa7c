/* collsim's MPI. It has the ABI of MPICH, so a program built against either header runs under smpirun. */
#ifndef COLLSIM_MPI_H
#define COLLSIM_MPI_H

#include "mpi_constants.h"

#define COLLSIM 1

#ifdef __cplusplus
extern "C" {
#endif

typedef int MPI_Comm;
typedef int MPI_Datatype;
typedef int MPI_Errhandler;
typedef int MPI_Group;
typedef int MPI_Info;
typedef int MPI_Message;
typedef int MPI_Op;
typedef int MPI_Request;
typedef int MPI_Session;
typedef int MPI_Win;
typedef struct ADIOI_FileD *MPI_File;

typedef long MPI_Aint;
typedef long MPI_Count;
typedef long MPI_Offset;
typedef int MPI_Fint;

typedef struct MPI_Status {
    int count_lo;
    int count_hi_and_cancelled;
    int MPI_SOURCE;
    int MPI_TAG;
    int MPI_ERROR;
} MPI_Status;

typedef void MPI_Session_errhandler_function(MPI_Session *session, int *code, ...);
typedef void MPI_Comm_errhandler_function(MPI_Comm *comm, int *code, ...);
typedef int MPI_Comm_copy_attr_function(MPI_Comm comm, int keyval, void *extra_state, void *value, void *copy,
                                        int *flag);
typedef int MPI_Comm_delete_attr_function(MPI_Comm comm, int keyval, void *value, void *extra_state);

/* Their older names. */
typedef MPI_Comm_errhandler_function MPI_Comm_errhandler_fn;
typedef MPI_Comm_errhandler_function MPI_Handler_function;
typedef MPI_Comm_copy_attr_function MPI_Copy_function;
typedef MPI_Comm_delete_attr_function MPI_Delete_function;

extern __attribute__((visibility("default"))) MPI_Comm_copy_attr_function MPIR_Dup_fn;
extern __attribute__((visibility("default"))) int *const MPI_UNWEIGHTED;
extern __attribute__((visibility("default"))) int *const MPI_WEIGHTS_EMPTY;
extern __attribute__((visibility("default"))) MPI_Fint *MPI_F_STATUS_IGNORE;
extern __attribute__((visibility("default"))) MPI_Fint *MPI_F_STATUSES_IGNORE;

/* Each function is declared under its MPI_ and its PMPI_ name. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define MPI_RETURNING(type, name, parameters)                                                                          \
    __attribute__((visibility("default"))) type MPI_##name parameters;                                                 \
    __attribute__((visibility("default"))) type PMPI_##name parameters
#define MPI_FUNCTION(name, parameters) MPI_RETURNING(int, name, parameters)
/* NOLINTEND(bugprone-macro-parentheses) */

#include "mpi_collectives.h"
#include "mpi_datatypes.h"
#include "mpi_files.h"
#include "mpi_gpus.h"
#include "mpi_messages.h"
#include "mpi_objects.h"
#include "mpi_simulation.h"
#include "mpi_tools.h"
#include "mpi_windows.h"

#undef MPI_FUNCTION
#undef MPI_RETURNING

#ifdef __cplusplus
}
#endif

#endif
