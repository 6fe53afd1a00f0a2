# The module and the include file. The routines are in libspruce_runtime.a.
set(modules ${PROJECT_BINARY_DIR}/lib/spruce/modules)
configure_file(openacc_lib.inc ${modules}/openacc_lib.h COPYONLY)
add_custom_command(
  OUTPUT ${modules}/openacc.mod
  COMMAND spruce -fsyntax-only ${CMAKE_CURRENT_SOURCE_DIR}/openacc.f90 -J ${modules}
  COMMAND ${CMAKE_COMMAND} -E touch ${modules}/openacc.mod
  DEPENDS spruce openacc.f90 openacc_lib.inc
  VERBATIM)
add_custom_target(spruce_openacc ALL DEPENDS ${modules}/openacc.mod)
install(DIRECTORY ${modules} DESTINATION lib/spruce)
