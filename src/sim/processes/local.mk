libsimulator_la_SOURCES += \
    src/sim/processes/cuda_launch.c \
    src/sim/processes/cuda_launch.h \
    src/sim/processes/damage.c \
    src/sim/processes/damage.h \
    src/sim/processes/executable.c \
    src/sim/processes/executable.h \
    src/sim/processes/keepers.c \
    src/sim/processes/keepers.h \
    src/sim/processes/launch.c \
    src/sim/processes/launch.h \
    src/sim/processes/limits.c \
    src/sim/processes/limits.h \
    src/sim/processes/processes.c \
    src/sim/processes/processes.h \
    src/sim/processes/single_file.c \
    src/sim/processes/single_file.h
