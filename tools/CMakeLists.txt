add_executable(spruce spruce/spruce.cpp)
# The linker keeps the first copy of a template that it meets. The seam has
# unoptimized copies of the front end's, so it follows those libraries. It is
# linked whole, ahead of the libraries whose functions it replaces.
target_link_libraries(spruce PRIVATE
  SpruceDriver
  flangFrontendTool
  flangFrontend
  FortranLower
  FortranSemantics
  FortranEvaluate
  FortranParser
  $<LINK_LIBRARY:WHOLE_ARCHIVE,SpruceSeam>)
add_dependencies(spruce SpruceSeamWraps)

file(GLOB setup_mpi CONFIGURE_DEPENDS setup_mpi/*.py)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/bin/spruce-setup-mpi
  COMMAND ${CMAKE_COMMAND} -E make_directory archive/setup_mpi
  COMMAND ${CMAKE_COMMAND} -E copy ${setup_mpi} archive/setup_mpi
  COMMAND python3 -m zipapp archive --main setup_mpi.command:main --python "/usr/bin/env python3"
          --output ${PROJECT_BINARY_DIR}/bin/spruce-setup-mpi
  DEPENDS ${setup_mpi}
  VERBATIM)
add_custom_target(SpruceSetupMPI ALL DEPENDS ${PROJECT_BINARY_DIR}/bin/spruce-setup-mpi)

add_executable(spruce-opt spruce-opt/spruce-opt.cpp)
target_precompile_headers(spruce-opt REUSE_FROM SprucePrecompiled)
target_link_libraries(spruce-opt PRIVATE
  SpruceABI
  SpruceOpenMP
  SpruceChecks
  SpruceParallel SprucePhases
  SpruceTransforms
  FIRCodeGen
  FIROpenACCSupport
  FIROpenMPSupport
  FIRTransforms
  HLFIRTransforms)
