check_PROGRAMS += teshsuite/fabrics/paths
SCRIPT_TESTS += \
    teshsuite/fabrics/explanations.sh \
    teshsuite/fabrics/long_runs.sh \
    teshsuite/fabrics/memory_limit.sh \
    teshsuite/fabrics/routing.sh \
    teshsuite/fabrics/variations.sh \
    teshsuite/fabrics/what_ifs.sh
EXTRA_DIST += teshsuite/fabrics/helpers.sh
