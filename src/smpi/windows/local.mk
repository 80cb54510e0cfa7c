libmpich_la_SOURCES += \
    src/smpi/windows/access.c \
    src/smpi/windows/active.c \
    src/smpi/windows/epoch.c \
    src/smpi/windows/epoch.h \
    src/smpi/windows/order.c \
    src/smpi/windows/order.h \
    src/smpi/windows/passive.c \
    src/smpi/windows/properties.c \
    src/smpi/windows/window.c \
    src/smpi/windows/window.h
