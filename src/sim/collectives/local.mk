libsimulator_la_SOURCES += \
    src/sim/collectives/caches.c \
    src/sim/collectives/collective.c \
    src/sim/collectives/collective.h \
    src/sim/collectives/communicator.c \
    src/sim/collectives/contest.c \
    src/sim/collectives/member.h \
    src/sim/collectives/member_data.c \
    src/sim/collectives/member_gpus.c \
    src/sim/collectives/member_nccl.c \
    src/sim/collectives/member_transfers.c \
    src/sim/collectives/nccl_costs.c \
    src/sim/collectives/nccl_costs.h \
    src/sim/collectives/nccl_rings.c \
    src/sim/collectives/nccl_rings.h \
    src/sim/collectives/nccl_survey.c \
    src/sim/collectives/repeat.c \
    src/sim/collectives/ring_search.c \
    src/sim/collectives/ring_search.h \
    src/sim/collectives/signature.c
