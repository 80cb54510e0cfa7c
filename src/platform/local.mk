libsimulator_la_SOURCES += \
    src/platform/bridge.h \
    src/platform/simgrid_module.c \
    src/platform/simgrid_module.h \
    src/platform/cluster_shape.c \
    src/platform/cluster_shape.h \
    src/platform/coll_costs.c \
    src/platform/coll_costs.h \
    src/platform/connectivity.c \
    src/platform/connectivity.h \
    src/platform/document.c \
    src/platform/document.h \
    src/platform/document_check.c \
    src/platform/document_schema.c \
    src/platform/document_upgrade.c \
    src/platform/export/draw.c \
    src/platform/export/expand.c \
    src/platform/export/export.h \
    src/platform/export/facts.c \
    src/platform/export/facts.h \
    src/platform/export/show.c \
    src/platform/fabric/recipe.c \
    src/platform/fabric/recipe.h \
    src/platform/fabric/regular.c \
    src/platform/fabric/regular.h \
    src/platform/fabric/wiring.c \
    src/platform/fabric/wiring.h \
    src/platform/gpu.h \
    src/platform/hostfile.c \
    src/platform/hostfile.h \
    src/platform/hosts.c \
    src/platform/import/devices.c \
    src/platform/import/gpu_links.c \
    src/platform/import/import.c \
    src/platform/import/import.h \
    src/platform/import/models.c \
    src/platform/import/models.h \
    src/platform/import/pcie.c \
    src/platform/import/sketch.c \
    src/platform/import/sketch.h \
    src/platform/import/smi_topo.c \
    src/platform/import/smi_topo.h \
    src/platform/import/topology.c \
    src/platform/import/write.c \
    src/platform/inside.h \
    src/platform/link.h \
    src/platform/link_classes.c \
    src/platform/link_names.h \
    src/platform/markup.c \
    src/platform/markup.h \
    src/platform/model.c \
    src/platform/model.h \
    src/platform/nodes/node_routes.c \
    src/platform/nodes/node_type.c \
    src/platform/nodes/node_type.h \
    src/platform/nodes/nodes.c \
    src/platform/nodes/nodes.h \
    src/platform/nodes/part.c \
    src/platform/nodes/part.h \
    src/platform/placement.c \
    src/platform/placement.h \
    src/platform/platform.c \
    src/platform/platform.h \
    src/platform/properties.c \
    src/platform/properties.h \
    src/platform/route_cache.c \
    src/platform/route_cache.h \
    src/platform/routes.c \
    src/platform/source.c \
    src/platform/source.h \
    src/platform/structure.c

pkglib_LTLIBRARIES += collsim-simgrid.la
collsim_simgrid_la_SOURCES = src/platform/bridge.cpp src/platform/bridge.hpp src/platform/link_names.cpp \
    src/network/simgrid_engine.cpp
collsim_simgrid_la_LDFLAGS = -module -avoid-version
collsim_simgrid_la_LIBADD = libbase.la $(SIMGRID_LIBS)
