cmake_minimum_required(VERSION 3.25)
project(Project LANGUAGES C Fortran)
find_package(OpenMP REQUIRED COMPONENTS Fortran)

add_library(solver SHARED src/kinds.f90 src/solver.F90 src/shifting.f90 src/offset.c)
target_link_libraries(solver PRIVATE OpenMP::OpenMP_Fortran)
target_link_options(solver PRIVATE LINKER:--no-undefined)
set_target_properties(solver PROPERTIES Fortran_MODULE_DIRECTORY modules)
target_include_directories(solver PUBLIC ${PROJECT_BINARY_DIR}/modules)

add_executable(main app/main.f90)
target_link_libraries(main PRIVATE solver)
