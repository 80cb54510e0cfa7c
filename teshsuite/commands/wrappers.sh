# shellcheck shell=bash
# requires: cmake autoconf
# A copy works from wherever it is put, and serves as the compiler for build systems.
source "$SRC/teshsuite/helpers.sh"
unset MAKEFLAGS MAKELEVEL

mkdir -p prefix/{bin,lib/collsim,include/collsim,share/collsim}
cp "$BUILD"/bin/{smpirun,smpicc,smpicxx} prefix/bin
for folder in lib include share; do
    cp -rL "$BUILD/$folder/collsim" prefix/$folder
done
PATH=$PWD/prefix/bin:$PATH
smpicc -show | grep -q -- "-I$PWD/prefix/include/collsim .*-lmpich" || fail "-show printed $(smpicc -show)"
none "library when only compiling" "$(smpicc -show -c a.c | matching -e -lmpich)"

cp "$SRC/examples/alltoall.c" .
cat >main.cpp <<'CXX'
#include <iostream>
#include <mpi.h>
int main() { MPI_Init(nullptr, nullptr); std::cout << "C++\n"; MPI_Finalize(); }
CXX
cat >CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.10)
project(example C CXX)
find_package(MPI REQUIRED)
add_executable(in_c alltoall.c)
target_link_libraries(in_c MPI::MPI_C)
add_executable(in_cxx main.cpp)
target_link_libraries(in_cxx MPI::MPI_CXX)
CMAKE
cmake -B found -DMPI_C_COMPILER="$(command -v smpicc)" -DMPI_CXX_COMPILER="$(command -v smpicxx)"
CC=smpicc CXX=smpicxx cmake -B wrapped
for folder in found wrapped; do
    cmake --build $folder
    ldd $folder/in_c | grep "$PWD/prefix/lib/collsim/libmpich.so.12" || fail "$folder has another MPI"
    smpirun -np 3 -platform fat-tree-64 $folder/in_c | grep '64 KiB'
    same "the C++ program" "$(smpirun -np 1 $folder/in_cxx)" C++
done

cat >configure.ac <<'AUTOCONF'
AC_INIT([example], [1])
AC_PROG_CC
AC_CHECK_HEADER([mpi.h], [], [AC_MSG_ERROR([no header])])
AC_CHECK_FUNC([MPI_Init], [], [AC_MSG_ERROR([no library])])
AC_RUN_IFELSE([AC_LANG_PROGRAM([], [])], [], [AC_MSG_ERROR([programs do not run])])
AUTOCONF
autoconf
./configure CC=smpicc
