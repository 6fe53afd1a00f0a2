add_executable(spruce spruce/spruce.cpp)
target_link_libraries(spruce PRIVATE SpruceSeam)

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
