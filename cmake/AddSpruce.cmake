# Puts SpruceX in the CMake package, as Spruce::X.
function(export_spruce_library name)
  string(REGEX REPLACE "^Spruce" "" short_name ${name})
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${short_name})
  install(TARGETS ${name} EXPORT SpruceTargets ARCHIVE DESTINATION lib/spruce)
endfunction()

# What every part of the compiler is built with.
add_library(SpruceFlags INTERFACE)
export_spruce_library(SpruceFlags)
target_include_directories(SpruceFlags INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_include_directories(SpruceFlags SYSTEM INTERFACE
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> ${LLVM_INCLUDE_DIRS})
target_compile_features(SpruceFlags INTERFACE $<INSTALL_INTERFACE:cxx_std_17>)
# NDEBUG must match the installed libraries, whose headers depend on it.
target_compile_definitions(SpruceFlags INTERFACE FLANG_LITTLE_ENDIAN=1 NDEBUG)
set(own_options
  -fno-exceptions -Wall -Wextra -Wno-unused-parameter
  $<$<BOOL:${SPRUCE_WERROR}>:-Werror>
  # Lets ccache reuse the precompiled header.
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
target_compile_options(SpruceFlags INTERFACE "$<BUILD_INTERFACE:${own_options}>")
target_link_libraries(SpruceFlags INTERFACE MLIR LLVM)

# The dialect headers take longer to parse than any of Spruce's files.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(SprucePrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(SprucePrecompiled PRIVATE SpruceFlags)
target_precompile_headers(SprucePrecompiled PRIVATE
  <flang/Optimizer/Builder/FIRBuilder.h>
  <flang/Optimizer/Builder/HLFIRTools.h>
  <flang/Optimizer/HLFIR/HLFIROps.h>
  <mlir/Dialect/ControlFlow/IR/ControlFlow.h>
  <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/OpenMP/OpenMPDialect.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/IR/IRMapping.h>
  <mlir/IR/Matchers.h>
  <mlir/Pass/Pass.h>)

add_custom_target(SprucePassHeaders)

# Compiles the files of each folder of `target` as one unit, in a quarter of the
# time: they instantiate the same templates. So their private names must differ.
function(build_folders_as_units target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # Never built: it gives the linters and editors each file's compile command.
  add_library(${target}Files OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${target}Files PRIVATE SpruceFlags)
endfunction()

# add_spruce_library(<name> [INTERNAL] [FOLDER <folder>] LINK <library>...)
# Builds Spruce<name> from all that is under the folder, by default <name>.
function(add_spruce_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "INTERNAL" "FOLDER" "LINK")
  set(name Spruce${folder})
  if(ARG_FOLDER)
    set(folder ${ARG_FOLDER})
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC SpruceFlags ${ARG_LINK})
  build_folders_as_units(${name})
  target_precompile_headers(${name} REUSE_FROM SprucePrecompiled)
  target_precompile_headers(${name}Files REUSE_FROM SprucePrecompiled)
  add_dependencies(${name} SprucePassHeaders)
  if(NOT ARG_INTERNAL)
    export_spruce_library(${name})
  endif()
endfunction()

# Generates <group>/Passes.h and the group's reference page, Passes.md, from
# <group>/Passes.td.
function(add_spruce_passes group)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${group}/Passes.td)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${group})
  set(tablegen ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen ${source}
      -I ${LLVM_INCLUDE_DIR} -I ${PROJECT_SOURCE_DIR}/include --write-if-changed)
  string(TOUPPER ${group} guard)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/Passes.h.in ${folder}/Passes.h @ONLY)
  add_custom_command(
    OUTPUT ${folder}/Passes.h.inc ${folder}/Passes.md
    COMMAND ${tablegen} -gen-pass-decls -name ${group} -o ${folder}/Passes.h.inc
    COMMAND ${tablegen} -gen-pass-doc -o ${folder}/Passes.md
    DEPENDS ${source} Dialect/SprucePass.td
    VERBATIM)
  add_custom_target(Spruce${group}PassHeader DEPENDS ${folder}/Passes.h.inc)
  add_dependencies(SprucePassHeaders Spruce${group}PassHeader)
endfunction()

# Generates the classes of the dialect from Dialect/SpruceOps.td.
function(add_spruce_dialect)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/Dialect/SpruceOps.td)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/Dialect)
  set(files SpruceDialect.h SpruceDialect.cpp SpruceOps.h SpruceOps.cpp)
  set(generators dialect-decls dialect-defs op-decls op-defs)
  file(MAKE_DIRECTORY ${folder})
  foreach(file generator IN ZIP_LISTS files generators)
    add_custom_command(
      OUTPUT ${folder}/${file}.inc
      COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen ${source} -gen-${generator} -dialect=spruce
              -I ${LLVM_INCLUDE_DIR} --write-if-changed -o ${folder}/${file}.inc
      DEPENDS ${source}
      VERBATIM)
    list(APPEND outputs ${folder}/${file}.inc)
  endforeach()
  add_custom_target(SpruceDialectHeaders DEPENDS ${outputs})
  add_dependencies(SprucePassHeaders SpruceDialectHeaders)
endfunction()
