# usage: cmake --toolchain PREFIX/share/spruce/toolchain.cmake
# The same as FC=spruce, for an installation that is not on the PATH.
get_filename_component(CMAKE_Fortran_COMPILER "${CMAKE_CURRENT_LIST_DIR}/../../bin/spruce" ABSOLUTE)
