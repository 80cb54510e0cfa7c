libsimulator_la_SOURCES += \
    src/network/costs.c \
    src/network/costs.h \
    src/network/engine.h \
    src/network/native.c \
    src/network/network.c \
    src/network/network.h \
    src/network/sharing.c \
    src/network/sharing.h \
    src/network/terms.c \
    src/network/terms.h
