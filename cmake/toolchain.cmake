# usage: cmake --toolchain PREFIX/share/spruce/toolchain.cmake
# CMake takes Spruce for LLVM Flang, of whose options its older releases know little.
get_filename_component(CMAKE_Fortran_COMPILER "${CMAKE_CURRENT_LIST_DIR}/../../bin/spruce" ABSOLUTE)

set(CMAKE_Fortran_FLAGS_MINSIZEREL_INIT -Os)
set(CMAKE_Fortran_FLAGS_DEBUG_INIT "-O0 -g")
set(CMAKE_Fortran_FLAGS_RELWITHDEBINFO_INIT "-O2 -g")
set(CMAKE_Fortran_FLAGS_RELEASE_INIT -O3)
set(CMAKE_Fortran_COMPILE_OPTIONS_PIC -fPIC)
set(CMAKE_Fortran_COMPILE_OPTIONS_PIE -fPIE)
set(CMAKE_Fortran_LINKER_WRAPPER_FLAG -Wl,)
set(CMAKE_Fortran_LINKER_WRAPPER_FLAG_SEP ,)
set(CMAKE_Fortran_POSTPROCESS_FLAG -ffixed-line-length-72)
set(OpenMP_Fortran_FLAG -fopenmp)
