libsimulator_la_SOURCES += \
    src/study/report/chart.c \
    src/study/report/chart.h \
    src/study/report/readable.c \
    src/study/report/readable.h \
    src/study/report/report.c \
    src/study/report/report.h \
    src/study/report/ticks.c \
    src/study/report/ticks.h
