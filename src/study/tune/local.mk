libsimulator_la_SOURCES +=
