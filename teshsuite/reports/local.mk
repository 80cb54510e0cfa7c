SCRIPT_TESTS += \
    teshsuite/reports/tune.sh \
    teshsuite/reports/tune_open_mpi.sh
check_PROGRAMS += teshsuite/reports/charts
EXTRA_DIST += \
    teshsuite/reports/mpich_spy.c \
    teshsuite/reports/other_collectives.c \
    teshsuite/reports/tuned_traffic.bash

# The long versions.
.PHONY: check-tuning
check-tuning: all $(check_DATA)
	FULL=1 bash $(srcdir)/teshsuite/run.sh $(srcdir)/teshsuite/reports/tune_open_mpi.sh
	FULL=1 bash $(srcdir)/teshsuite/run.sh $(srcdir)/teshsuite/reports/tune_mpich.sh
