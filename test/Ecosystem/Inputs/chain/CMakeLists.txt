cmake_minimum_required(VERSION 3.25)
project(Chain LANGUAGES Fortran)

add_library(base SHARED src/base.f90)
add_library(upper SHARED src/middle.f90 src/quiet.f90 src/bystander.f90)
target_link_libraries(upper PRIVATE base)
add_executable(main app/main.f90)
target_link_libraries(main PRIVATE upper base)
