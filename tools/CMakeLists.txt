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

add_executable(spruce-opt spruce-opt/spruce-opt.cpp)
target_precompile_headers(spruce-opt REUSE_FROM SprucePrecompiled)
target_link_libraries(spruce-opt PRIVATE
  SpruceABI
  SpruceOpenMP
  SpruceChecks
  SprucePhases
  SpruceTransforms
  FIRCodeGen
  FIROpenACCSupport
  FIROpenMPSupport
  FIRTransforms
  HLFIRTransforms)
