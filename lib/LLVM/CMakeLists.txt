# The routines of runtime/Embedded, as one bitcode file in a C++ array. Most are
# not optimized here, since that depends on the user's target.
set(embedded ${PROJECT_SOURCE_DIR}/runtime/Embedded)
set(names Allocators Blas Blocks Checks Dependences Heap InitialThread Matmul Objects OwnedParts
  OwnedValues Pool Progress Strings Threads)
foreach(name ${names})
  set(optimization -O2 -Xclang -disable-llvm-passes)
  if(name MATCHES ^Owned)
    # These gain nothing from a target, and would take long to optimize.
    set(optimization -Os -fno-vectorize -fno-slp-vectorize)
  endif()
  add_custom_command(
    OUTPUT ${name}.bc
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ ${embedded}/${name}.cpp -o ${name}.bc
            -c -emit-llvm -std=c++17 ${optimization}
            --target=x86_64-linux-gnu -fPIC -nostdinc -fno-exceptions
            -fno-strict-aliasing -Wall -Werror
    DEPENDS ${embedded}/${name}.cpp ${embedded}/Embedded.h ${embedded}/Descriptors.h
            ${embedded}/OwnedParts.h ${PROJECT_SOURCE_DIR}/include/spruce/Runtime/Blocks.h
            ${PROJECT_SOURCE_DIR}/include/spruce/Tuning/Trials.h
    VERBATIM)
  list(APPEND bitcode ${name}.bc)
  list(APPEND sources ${embedded}/${name}.cpp)
endforeach()
add_custom_command(
  OUTPUT Embedded.inc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${bitcode} -o Embedded.bc
  COMMAND ${CMAKE_COMMAND} -DINPUT=Embedded.bc -DOUTPUT=Embedded.inc
          -P ${PROJECT_SOURCE_DIR}/cmake/WriteBytes.cmake
  DEPENDS ${bitcode}
  VERBATIM)

# Never built: it gives the linters those files' compile commands.
add_library(SpruceEmbedded OBJECT EXCLUDE_FROM_ALL ${sources})

file(GLOB_RECURSE passes CONFIGURE_DEPENDS *.cpp)
add_library(SpruceLLVM STATIC ${passes} ${CMAKE_CURRENT_BINARY_DIR}/Embedded.inc)
target_include_directories(SpruceLLVM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
build_folders_as_units(SpruceLLVM)
target_include_directories(SpruceLLVMFiles PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(SpruceLLVM PUBLIC SpruceConventions)
target_link_options(SpruceLLVM INTERFACE
  LINKER:--export-dynamic-symbol=llvmGetPassPluginInfo)
