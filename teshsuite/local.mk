# Units use GLib's test framework. Commands use tesh where the output is fixed, and bash where it must be compared.
TEST_EXTENSIONS = .tesh .sh
TESH_LOG_COMPILER = bash $(srcdir)/teshsuite/run.sh
SH_LOG_COMPILER = bash $(srcdir)/teshsuite/run.sh
AM_TESTS_ENVIRONMENT = export SRC='$(abs_srcdir)';

check_PROGRAMS =
SCRIPT_TESTS =
TESTS = $(SCRIPT_TESTS) $(check_PROGRAMS)
EXTRA_DIST += $(SCRIPT_TESTS) teshsuite/run.sh teshsuite/helpers.sh teshsuite/programs

include teshsuite/peers/local.mk
include teshsuite/mpi/local.mk
include teshsuite/commands/local.mk
include teshsuite/unit/local.mk
include teshsuite/algorithms/local.mk
include teshsuite/gpu-platforms/local.mk
include teshsuite/cuda/local.mk
include teshsuite/messages/local.mk
include teshsuite/objects/local.mk
include teshsuite/files/local.mk
include teshsuite/computation/local.mk
include teshsuite/traces/local.mk
include teshsuite/nccl/local.mk
include teshsuite/costs/local.mk
include teshsuite/calibration/local.mk
include teshsuite/fabrics/local.mk
include teshsuite/studies/local.mk
include teshsuite/reports/local.mk
include teshsuite/inputs/local.mk
include teshsuite/install/local.mk
