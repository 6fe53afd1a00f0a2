add_spruce_library(SpruceDriver
  SOURCES
    CodeGenPipeline.cpp
    Diagnostics.cpp
    Driver.cpp
    Frontend.cpp
    Offload.cpp
    OpenMPPipeline.cpp
    Options.cpp
    Pipeline.cpp
  LINK
    SpruceABI
    SpruceLLVM
    SpruceTransforms
    flangFrontendTool
    flangFrontend
    clang-cpp)

set_source_files_properties(Driver.cpp Frontend.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS
    "SPRUCE_LLVM_PREFIX=\"${LLVM_INSTALL_PREFIX}\";SPRUCE_VERSION=\"${PROJECT_VERSION}\"")

# Objects, not an archive: the linker must meet these definitions before it
# looks for them in Flang's libraries.
add_library(SpruceSeam OBJECT
  Seam/PassPipelines.cpp)
target_link_libraries(SpruceSeam PUBLIC SpruceDriver)
target_precompile_headers(SpruceSeam REUSE_FROM SprucePrecompiled)
