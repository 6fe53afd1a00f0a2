# From the lowest layer up. tools/layers.py has the rules.
add_spruce_library(Tuning LINK FIRDialectSupport)
add_spruce_library(Dialect LINK HLFIRDialect)
add_spruce_library(Conventions FOLDER Flang/Conventions LINK FIRSupport FIRDialect)
add_spruce_library(Analysis LINK SpruceConventions SpruceDialect SpruceTuning FIRBuilder)
add_spruce_library(Support LINK SpruceAnalysis)
add_spruce_library(Loops LINK SpruceSupport)
add_spruce_library(Intrinsics LINK SpruceSupport)
add_spruce_library(Arrays LINK SpruceSupport FlangOpenMPTransforms)
add_spruce_library(Calls LINK SpruceArrays)
add_spruce_library(Modules INTERNAL LINK SpruceCalls)
add_spruce_library(Records LINK SpruceSupport)
add_spruce_library(Memory LINK SpruceSupport)
add_spruce_library(Checks LINK SpruceIntrinsics)
add_spruce_library(Repairs FOLDER Flang/Repairs LINK SpruceRecords HLFIRTransforms FIRCodeGen)
add_spruce_library(Raise FOLDER Flang/Raise LINK SpruceIntrinsics SpruceRepairs)
add_spruce_library(ABI LINK FIRBuilder FIRSupport clang-cpp)
add_spruce_library(OpenMP LINK SpruceSupport FIRCodeGenDialect)
add_spruce_library(OpenACC LINK SpruceOpenMP)
add_spruce_library(Parallel LINK SpruceIntrinsics SpruceLoops SpruceOpenMP)
add_spruce_library(Phases LINK SpruceRaise)
add_subdirectory(LLVM)

# The whole optimizer, as other tools link it.
add_library(SpruceTransforms INTERFACE)
target_link_libraries(SpruceTransforms INTERFACE
  SpruceArrays SpruceCalls SpruceLoops SpruceMemory SpruceRaise SpruceRecords)
export_spruce_library(SpruceTransforms)

add_spruce_library(Driver INTERNAL LINK
  SpruceABI SpruceChecks SpruceLLVM SpruceModules SpruceOpenACC SpruceParallel SprucePhases
  SpruceTransforms flangFrontendTool flangFrontend clang-cpp)
set(installation
  "SPRUCE_LLVM_PREFIX=\"${LLVM_INSTALL_PREFIX}\";SPRUCE_VERSION=\"${PROJECT_VERSION}\"")
set_source_files_properties(Driver/Driver.cpp Driver/Jobs/Link.cpp Driver/Jobs/Profiles.cpp
  PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "${installation}")
# These use LLVM's names where their neighbours use MLIR's.
set_source_files_properties(Driver/Instruments.cpp Driver/LLVMOptions.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_subdirectory(Flang/Seam)

# Each file in a subfolder of Intrinsics registers itself, by this list.
file(GLOB definitions CONFIGURE_DEPENDS Intrinsics/*/*.cpp)
list(TRANSFORM definitions REPLACE ".*/(.*)\\.cpp" "SPRUCE_INTRINSICS(\\1)")
list(JOIN definitions "\n" definitions)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/spruce/Intrinsics/Files.def
  CONTENT "${definitions}\n")
