SCRIPT_TESTS += \
    teshsuite/reports/browser.sh \
    teshsuite/reports/tune.sh \
    teshsuite/reports/tune_mpich.sh \
    teshsuite/reports/tune_open_mpi.sh
check_PROGRAMS += teshsuite/reports/charts
EXTRA_DIST += \
    teshsuite/reports/mpich_spy.c \
    teshsuite/reports/other_collectives.c \
    teshsuite/reports/probe.html \
    teshsuite/reports/tuned_traffic.bash

# The long versions.
.PHONY: check-tuning
check-tuning: all $(check_DATA)
	FULL=1 bash $(srcdir)/teshsuite/run.sh $(srcdir)/teshsuite/reports/tune_open_mpi.sh
	FULL=1 bash $(srcdir)/teshsuite/run.sh $(srcdir)/teshsuite/reports/tune_mpich.sh

# The README's chart.
.PHONY: doc-chart
doc-chart: all
	bin/collsim plan $(srcdir)/examples/studies/allreduce.ini -o allreduce-study
	sed -n '/<figure id="bandwidth-by-size">/,/<\/figure>/{s/^<svg/& width="560"/;/figure/!p}' \
	    allreduce-study/report.html >allreduce.svg
	rm -r allreduce-study
	mv allreduce.svg $(srcdir)/doc/allreduce.svg
