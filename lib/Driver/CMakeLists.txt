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
    OrderedAssignments.cpp
    Pipeline.cpp
    Procedures.cpp
    Sources.cpp
    Warnings.cpp
  LINK
    SpruceABI
    SpruceOpenMP
    SpruceChecks
    SpruceLLVM
    SpruceMemory
    SpruceRecords
    SpruceRepairs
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
  Seam/Aliases.cpp
  Seam/ConstructSymbols.cpp
  Seam/Constructors.cpp
  Seam/ImpliedDo.cpp
  Seam/IntrinsicCalls.cpp
  Seam/Literals.cpp
  Seam/OpenMPUtils.cpp
  Seam/ParseTree.cpp
  Seam/PassPipelines.cpp
  Seam/Prescan.cpp
  Seam/Records.cpp
  Seam/Symbols.cpp
  Seam/TargetClauses.cpp
  Seam/Values.cpp)
target_link_libraries(SpruceSeam PUBLIC SpruceDriver)
target_precompile_headers(SpruceSeam REUSE_FROM SprucePrecompiled)

# Sends Flang's calls of `symbol` to `file`, which has its name as `macro`.
function(wrap_flang_symbol file macro symbol)
  set_property(SOURCE Seam/${file} APPEND PROPERTY COMPILE_DEFINITIONS "${macro}=\"${symbol}\"")
  target_link_options(SpruceSeam INTERFACE LINKER:--wrap=${symbol})
endfunction()

wrap_flang_symbol(Aliases.cpp SPRUCE_ALIAS _ZN3fir13AliasAnalysis5aliasEN4mlir5ValueES2_)
wrap_flang_symbol(Prescan.cpp SPRUCE_PRESCAN
  _ZN7Fortran6parser7Parsing7PrescanERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEENS0_7OptionsE)
wrap_flang_symbol(Prescan.cpp SPRUCE_PRINT
  _ZNK7Fortran6parser7Parsing22EmitPreprocessedSourceERN4llvm11raw_ostreamEb)
wrap_flang_symbol(Prescan.cpp SPRUCE_EMIT
  _ZNK7Fortran6parser13TokenSequence4EmitERNS0_12CookedSourceE)
wrap_flang_symbol(ParseTree.cpp SPRUCE_VALIDATE
  _ZN7Fortran9semantics14ValidateLabelsERNS0_16SemanticsContextERKNS_6parser7ProgramE)
wrap_flang_symbol(ParseTree.cpp SPRUCE_REWRITE
  _ZN7Fortran9semantics16RewriteParseTreeERNS0_16SemanticsContextERNS_6parser7ProgramE)
wrap_flang_symbol(Symbols.cpp SPRUCE_SET_DETAILS
  _ZN7Fortran9semantics6Symbol11set_detailsEOSt7variantIJNS0_14UnknownDetailsENS0_18MainProgramDetailsENS0_13ModuleDetailsENS0_17SubprogramDetailsENS0_21SubprogramNameDetailsENS0_13EntityDetailsENS0_19ObjectEntityDetailsENS0_17ProcEntityDetailsENS0_18AssocEntityDetailsENS0_18DerivedTypeDetailsENS0_10UseDetailsENS0_15UseErrorDetailsENS0_16HostAssocDetailsENS0_14GenericDetailsENS0_18ProcBindingDetailsENS0_15NamelistDetailsENS0_18CommonBlockDetailsENS0_16TypeParamDetailsENS0_11MiscDetailsENS0_20UserReductionDetailsENS0_13MapperDetailsEEE)
wrap_flang_symbol(Symbols.cpp SPRUCE_COMMON_BLOCKS
  _ZNK7Fortran9semantics16SemanticsContext15GetCommonBlocksEv)
wrap_flang_symbol(IntrinsicCalls.cpp SPRUCE_PROBE
  _ZNK7Fortran8evaluate18IntrinsicProcTable5ProbeERKNS0_19CallCharacteristicsERSt6vectorISt8optionalINS0_14ActualArgumentEESaIS8_EERNS0_14FoldingContextE)
wrap_flang_symbol(IntrinsicCalls.cpp SPRUCE_LOWER_CALL
  _ZN7Fortran5lower18convertCallToHLFIREN4mlir8LocationERNS0_17AbstractConverterERKNS_8evaluate12ProcedureRefESt8optionalINS1_4TypeEERNS0_6SymMapERNS0_16StatementContextE)

set_source_files_properties(
  Seam/Constructors.cpp
  Seam/ConstructSymbols.cpp Seam/IntrinsicCalls.cpp Seam/Literals.cpp Seam/ParseTree.cpp
  Seam/Prescan.cpp Seam/Records.cpp Seam/Symbols.cpp Seam/TargetClauses.cpp Seam/Values.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
# Optimizing code on parse trees and symbols would double its time to build.
set_source_files_properties(
  Seam/IntrinsicCalls.cpp Seam/Literals.cpp Seam/ParseTree.cpp Seam/Symbols.cpp Seam/Values.cpp
  Seam/Constructors.cpp
  PROPERTIES COMPILE_OPTIONS -O0)

foreach(routine
    COLLAPSE=15processCollapseEN4mlir8LocationERNS0_3pft10EvaluationERNS3_3omp20LoopRelatedClauseOpsERNS8_17CollapseClauseOpsERN4llvm15SmallVectorImplIPKNS_9semantics6SymbolEEE
    DEFAULT_MAP=17processDefaultMapERNS0_16StatementContextERSt3mapIN4tomp6clause11DefaultmapTINS_8evaluate11DynamicTypeENS1_12IdTyTemplateINS9_4ExprINS9_8SomeTypeEEEEESE_E16VariableCategoryENSG_16ImplicitBehaviorESt4lessISH_ESaISt4pairIKSH_SI_EEE
    HAS_DEVICE_ADDR=20processHasDeviceAddrERNS0_16StatementContextERN4mlir3omp22HasDeviceAddrClauseOpsERN4llvm15SmallVectorImplIPKNS_9semantics6SymbolEEE
    IS_DEVICE_PTR=18processIsDevicePtrERNS0_16StatementContextERN4mlir3omp20IsDevicePtrClauseOpsERN4llvm15SmallVectorImplIPKNS_9semantics6SymbolEEE
    NUM_TEAMS=15processNumTeamsERNS0_16StatementContextERN4mlir3omp17NumTeamsClauseOpsE
    NUM_THREADS=17processNumThreadsERNS0_16StatementContextERN4mlir3omp19NumThreadsClauseOpsE
    THREAD_LIMIT=18processThreadLimitERNS0_16StatementContextERN4mlir3omp20ThreadLimitClauseOpsE)
  string(REGEX MATCH "(.*)=(.*)" _ ${routine})
  wrap_flang_symbol(TargetClauses.cpp SPRUCE_${CMAKE_MATCH_1}
    _ZNK7Fortran5lower3omp15ClauseProcessor${CMAKE_MATCH_2})
endforeach()

wrap_flang_symbol(ConstructSymbols.cpp SPRUCE_COMPUTE_OFFSETS
  _ZN7Fortran9semantics14ComputeOffsetsERNS0_16SemanticsContextERNS0_5ScopeE)
wrap_flang_symbol(ConstructSymbols.cpp SPRUCE_WHY_NOT_DEFINABLE
  _ZN7Fortran9semantics15WhyNotDefinableENS_6parser9CharBlockERKNS0_5ScopeENS_6common7EnumSetINS0_16DefinabilityFlagELm9EEERKNS0_6SymbolE)
wrap_flang_symbol(ImpliedDo.cpp SPRUCE_CREATE_RESULT
  _ZN3fir8ResultOp6createERN4mlir9OpBuilderENS1_8LocationENS1_10ValueRangeE)
wrap_flang_symbol(Records.cpp SPRUCE_OWNS_STORAGE _ZN3fir29isRecordWithAllocatableMemberEN4mlir4TypeE)
wrap_flang_symbol(Records.cpp SPRUCE_IS_WHOLE _ZN7Fortran5lower18isWholeAllocatableERKNS_8evaluate4ExprINS1_8SomeTypeEEE)
wrap_flang_symbol(Records.cpp SPRUCE_INSTANTIATE _ZN7Fortran5lower19instantiateVariableERNS0_17AbstractConverterERKNS0_3pft8VariableERNS0_6SymMapERN4llvm8DenseMapISt5tupleIJPKNS_9semantics5ScopeEmEEN4mlir5ValueENS9_12DenseMapInfoISG_vEENS9_6detail12DenseMapPairISG_SI_EEEE)
wrap_flang_symbol(Records.cpp SPRUCE_PRIVATIZE _ZN7Fortran5lower15privatizeSymbolIN4mlir3omp15PrivateClauseOpENS3_16PrivateClauseOpsEEEvRNS0_17AbstractConverterERN3fir12FirOpBuilderERNS0_6SymMapERN4llvm9SetVectorIPKNS_9semantics6SymbolENSD_11SmallVectorISI_Lj0EEENSD_8DenseSetISI_NSD_12DenseMapInfoISI_vEEEELj0EEERNSD_11SmallPtrSetISI_Lj16EEESI_PT0_St8optionalINSD_3omp9DirectiveEE)

# Seam/OpenMPUtils.cpp stands in for all of this library.
foreach(target FortranLower flangFrontendTool FlangOpenMPTransforms)
  get_target_property(libraries ${target} INTERFACE_LINK_LIBRARIES)
  list(FILTER libraries EXCLUDE REGEX FortranUtils)
  set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${libraries}")
endforeach()
