libsimulator_la_SOURCES += \
    src/study/calibrate/fit.c \
    src/study/calibrate/fit.h \
    src/study/calibrate/imitate.c \
    src/study/calibrate/imitate.h \
    src/study/calibrate/interpolation.c \
    src/study/calibrate/interpolation.h \
    src/study/calibrate/measurements.c \
    src/study/calibrate/measurements.h \
    src/study/calibrate/parameters.c \
    src/study/calibrate/parameters.def \
    src/study/calibrate/parameters.h \
    src/study/calibrate/predict.c \
    src/study/calibrate/predict.h \
    src/study/calibrate/read_csv.c \
    src/study/calibrate/read_imb.c \
    src/study/calibrate/read_nccl.c \
    src/study/calibrate/read_osu.c \
    src/study/calibrate/readers.c \
    src/study/calibrate/readers.h \
    src/study/calibrate/record.c \
    src/study/calibrate/record.h \
    src/study/calibrate/search.c \
    src/study/calibrate/search.h \
    src/study/calibrate/solve.c \
    src/study/calibrate/solve.h \
    src/study/calibrate/thinning.c \
    src/study/calibrate/thinning.h
