SCRIPT_TESTS += \
    teshsuite/calibration/compare.sh \
    teshsuite/calibration/readers.sh \
    teshsuite/calibration/recovery.sh \
    teshsuite/calibration/written.sh
EXTRA_DIST += teshsuite/calibration/cluster.xml teshsuite/calibration/runs teshsuite/calibration/synthetic.sh
