SCRIPT_TESTS += \
    teshsuite/computation/annotations.sh \
    teshsuite/computation/clocks.sh \
    teshsuite/computation/measured.sh
EXTRA_DIST += \
    teshsuite/computation/annotations.c \
    teshsuite/computation/chrono.cpp \
    teshsuite/computation/clocks.c \
    teshsuite/computation/fast.xml
