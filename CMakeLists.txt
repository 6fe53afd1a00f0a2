cmake_minimum_required(VERSION 3.25)
project(Spruce VERSION 0.1.0 LANGUAGES C CXX)

# Flang's headers do not compile as C++20 with libstdc++ 12.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(SPRUCE_WERROR "Treat warnings as errors" ON)

find_package(LLVM 22.1 REQUIRED CONFIG)
foreach(package MLIR Clang Flang)
  find_package(${package} REQUIRED CONFIG HINTS ${LLVM_INSTALL_PREFIX})
endforeach()

include(cmake/AddSpruce.cmake)

add_subdirectory(include/spruce)
add_subdirectory(lib)
add_subdirectory(runtime)
add_subdirectory(tools)
add_subdirectory(test)

include(cmake/Install.cmake)
