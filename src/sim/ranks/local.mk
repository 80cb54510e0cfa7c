libsimulator_la_SOURCES += \
    src/sim/ranks/channels.c \
    src/sim/ranks/deadlock.c \
    src/sim/ranks/job.c \
    src/sim/ranks/job.h \
    src/sim/ranks/lookahead.c \
    src/sim/ranks/orders.c \
    src/sim/ranks/rank.c \
    src/sim/ranks/rank.h \
    src/sim/ranks/rank_collectives.c \
    src/sim/ranks/rank_gpus.c \
    src/sim/ranks/rank_messages.c
