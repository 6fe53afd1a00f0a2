# The files here stand on MLIR's headers alone.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(SpruceSeam STATIC ${sources})
target_link_libraries(SpruceSeam PUBLIC SpruceDriver)
target_precompile_headers(SpruceSeam REUSE_FROM SprucePrecompiled)
set_source_files_properties(Messages.cpp TargetClauses.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# The templates of parse trees and of expressions take a minute to compile. So the
# subfolders are built as four units.
set(text Source)
set(trees Extensions Phases Tree Walk Warnings)
set(expressions Intrinsics Lowering Symbols)
set(directives Directives)
foreach(unit trees expressions directives text)
  list(TRANSFORM ${unit} APPEND /*.cpp)
  file(GLOB parts CONFIGURE_DEPENDS ${${unit}})
  list(APPEND all_parts ${parts})
  list(TRANSFORM parts REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN parts "" lines)
  file(CONFIGURE OUTPUT ${unit}.cpp CONTENT "${lines}")
  list(APPEND units ${CMAKE_CURRENT_BINARY_DIR}/${unit}.cpp)
endforeach()
add_library(SpruceSeamUnits OBJECT ${units})
target_link_libraries(SpruceSeamUnits PRIVATE SpruceFlags)
add_dependencies(SpruceSeamUnits SprucePassHeaders)
target_compile_definitions(SpruceSeamUnits PRIVATE ${installation})
# Optimizing these would double their time to build. The last sees every character.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/trees.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/expressions.cpp ${CMAKE_CURRENT_BINARY_DIR}/directives.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
target_sources(SpruceSeam PRIVATE $<TARGET_OBJECTS:SpruceSeamUnits>)

# Never built: it gives the linters the compile commands of the units' files.
add_library(SpruceSeamParts OBJECT EXCLUDE_FROM_ALL ${all_parts})
target_link_libraries(SpruceSeamParts PRIVATE SpruceFlags)
target_compile_definitions(SpruceSeamParts PRIVATE ${installation})

# The linker's options for the functions that the seam wraps.
set(wraps ${CMAKE_CURRENT_BINARY_DIR}/wraps.txt)
add_custom_command(
  OUTPUT ${wraps}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-nm -gUj $<TARGET_FILE:SpruceSeam>
          | sed -n s/^__wrap_/--wrap=/p > ${wraps}
  DEPENDS SpruceSeam
  VERBATIM)
add_custom_target(SpruceSeamWraps DEPENDS ${wraps})
target_link_options(SpruceSeam INTERFACE -Wl,@${wraps})

# OpenMPUtils.cpp stands in for all of this library.
foreach(target FortranLower flangFrontendTool FlangOpenMPTransforms)
  get_target_property(libraries ${target} INTERFACE_LINK_LIBRARIES)
  list(FILTER libraries EXCLUDE REGEX FortranUtils)
  set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${libraries}")
endforeach()
