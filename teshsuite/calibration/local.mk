SCRIPT_TESTS += \
    teshsuite/calibration/compare.sh \
    teshsuite/calibration/readers.sh \
    teshsuite/calibration/recovery.sh \
    teshsuite/calibration/written.sh
EXTRA_DIST += teshsuite/calibration/cluster.xml teshsuite/calibration/runs teshsuite/calibration/synthetic.sh

# Rewrites the tables and charts of doc/accuracy.md.
.PHONY: validate
validate: all
	@PATH="$(abs_builddir)/bin:$$PATH" $(srcdir)/teshsuite/calibration/validate.sh
EXTRA_DIST += teshsuite/calibration/validate.sh

mostlyclean-local:
	rm -rf validation
