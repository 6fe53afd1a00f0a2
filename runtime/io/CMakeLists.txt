add_library(SpruceIO OBJECT
  Commands.cpp
  EntryPoints.cpp
  Execute.cpp
  File.cpp
  Format.cpp
  FormatIntegers.cpp
  FormatReals.cpp
  Formatted.cpp
  Inquire.cpp
  Items.cpp
  ListInput.cpp
  ListOutput.cpp
  NamelistInput.cpp
  Open.cpp
  ParseNumbers.cpp
  Records.cpp
  Statement.cpp
  Transfer.cpp
  Unformatted.cpp
  Unit.cpp
  ../intrinsics/Files.cpp
  ../intrinsics/Images.cpp
  ../intrinsics/Process.cpp
  ../intrinsics/Quad.cpp
  ../intrinsics/Strings.cpp
  ../intrinsics/Time.cpp
  ../openacc/Data.cpp
  ../openacc/Devices.cpp)
target_include_directories(SpruceIO SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_include_directories(SpruceIO PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(SpruceIO PRIVATE FLANG_LITTLE_ENDIAN=1)
target_compile_options(SpruceIO PRIVATE -O2 -fno-exceptions -fno-rtti
  -ffunction-sections -Wall -Wextra $<$<BOOL:${SPRUCE_WERROR}>:-Werror>)
set_target_properties(SpruceIO PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden)

# libspruce_runtime.a is Flang's runtime, with this I/O library in place of its own,
# and with the intrinsic procedures that it lacks and OpenACC's routines.
set(flang_runtime
  ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/lib/${LLVM_HOST_TRIPLE}/libflang_rt.runtime.a)
set(replaced_members
  buffer connection descriptor-io edit-input edit-output execute external-unit format
  internal-unit io-api io-api-minimal io-stmt namelist non-tbp-dio pseudo-unit unit unit-map)
list(TRANSFORM replaced_members APPEND .cpp.o)
set(io _ZN7Fortran7runtime2io)
set(unit ${io}16ExternalFileUnit)
set(symbol_changes
  # STOP, PAUSE, CALL FLUSH and fatal errors reach the units by these, whose
  # arguments the replacements ignore.
  --redefine-sym=${unit}8CloseAllERNS1_14IoErrorHandlerE=__spruce_finish_units
  --redefine-sym=${unit}8FlushAllERNS1_14IoErrorHandlerE=__spruce_flush_units
  --redefine-sym=${io}18FlushOutputOnCrashERKNS0_10TerminatorE=__spruce_flush_units
  # FSEEK, FTELL and FNUM share a member with routines that stay.
  --localize-symbol=_FortranAFseek
  --localize-symbol=_FortranAFtell
  --localize-symbol=fnum_
  # The calls in those three, and the work queue's for I/O, are now dead code.
  --wildcard
  --weaken-symbol=${unit}6LookUp*
  --weaken-symbol=${unit}5Fseek*
  --weaken-symbol=${io}5descr*)
set(archive ${PROJECT_BINARY_DIR}/lib/libspruce_runtime.a)
add_custom_command(
  OUTPUT ${archive}
  COMMAND ${CMAKE_COMMAND} -E copy ${flang_runtime} runtime.a
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-ar d runtime.a ${replaced_members}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-objcopy ${symbol_changes} runtime.a
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-ar q runtime.a $<TARGET_OBJECTS:SpruceIO>
  COMMAND ${CMAKE_COMMAND} -E rename runtime.a ${archive}
  DEPENDS SpruceIO $<TARGET_OBJECTS:SpruceIO> ${flang_runtime}
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(spruce_runtime ALL DEPENDS ${archive})
install(FILES ${archive} DESTINATION lib)
