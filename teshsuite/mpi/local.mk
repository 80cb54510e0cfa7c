SCRIPT_TESTS += \
    teshsuite/mpi/failures.sh \
    teshsuite/mpi/foreign.sh \
    teshsuite/mpi/memory.sh \
    teshsuite/mpi/repeatable.sh \
    teshsuite/mpi/scribble.sh \
    teshsuite/mpi/semantics.sh \
    teshsuite/mpi/starting.sh
