add_spruce_library(SpruceDriver INTERNAL
  SOURCES
    CodeGenPipeline.cpp
    Dependencies.cpp
    Diagnostics.cpp
    Driver.cpp
    Frontend.cpp
    LLVMOptions.cpp
    Nesting.cpp
    Offload.cpp
    OpenMPPipeline.cpp
    OptionActions.cpp
    OptionReference.cpp
    OptionTable.cpp
    Options.cpp
    Pipeline.cpp
    Sources.cpp
    Warnings.cpp
  LINK
    SpruceABI
    SpruceOpenMP
    SpruceChecks
    SpruceLLVM
    SpruceTransforms
    flangFrontendTool
    flangFrontend
    clang-cpp)

set_source_files_properties(Driver.cpp Frontend.cpp Sources.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS
    "SPRUCE_LLVM_PREFIX=\"${LLVM_INSTALL_PREFIX}\";SPRUCE_VERSION=\"${PROJECT_VERSION}\"")

# Objects, not an archive: the linker must meet these definitions before it
# looks for them in Flang's libraries.
add_library(SpruceSeam OBJECT
  Seam/OpenMPUtils.cpp
  Seam/ParseTree.cpp
  Seam/PassPipelines.cpp
  Seam/Prescan.cpp)
target_link_libraries(SpruceSeam PUBLIC SpruceDriver)
target_precompile_headers(SpruceSeam REUSE_FROM SprucePrecompiled)

set(prescan _ZN7Fortran6parser7Parsing7PrescanERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEENS0_7OptionsE)
set(print _ZNK7Fortran6parser7Parsing22EmitPreprocessedSourceERN4llvm11raw_ostreamEb)
set_source_files_properties(Seam/Prescan.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "SPRUCE_PRESCAN=\"${prescan}\";SPRUCE_PRINT=\"${print}\"")
target_link_options(SpruceSeam INTERFACE LINKER:--wrap=${prescan},--wrap=${print})

set(rewrite _ZN7Fortran9semantics16RewriteParseTreeERNS0_16SemanticsContextERNS_6parser7ProgramE)
set_source_files_properties(Seam/ParseTree.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON
  # Optimizing the walk of a parse tree would double its time to build.
  COMPILE_OPTIONS -O0
  COMPILE_DEFINITIONS "SPRUCE_REWRITE=\"${rewrite}\"")
target_link_options(SpruceSeam INTERFACE LINKER:--wrap=${rewrite})

# Seam/OpenMPUtils.cpp stands in for all of this library.
foreach(target FortranLower flangFrontendTool FlangOpenMPTransforms)
  get_target_property(libraries ${target} INTERFACE_LINK_LIBRARIES)
  list(FILTER libraries EXCLUDE REGEX FortranUtils)
  set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${libraries}")
endforeach()
