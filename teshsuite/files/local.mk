SCRIPT_TESTS += teshsuite/files/hdf5.sh teshsuite/files/io.sh
EXTRA_DIST += teshsuite/files/hdf5.c teshsuite/files/io.c
