# The libraries that programs link. They use none of LLVM's.
function(add_spruce_runtime name)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${name} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_compile_options(${name} PRIVATE -O2 -fno-exceptions -Wall -Wextra
    $<$<BOOL:${SPRUCE_WERROR}>:-Werror>)
  # The driver looks for them in ../lib.
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endfunction()

add_subdirectory(io)
add_subdirectory(openacc)

add_spruce_runtime(spruce_offload
  host/Copier.cpp
  host/EntryPoints.cpp
  host/Layout.cpp
  host/MapList.cpp
  host/Packer.cpp
  host/Pointers.cpp
  host/Residence.cpp
  host/ResidentKernels.cpp
  host/Section.cpp
  host/Table.cpp
  host/Transfers.cpp)

add_spruce_runtime(spruce_cpu_device
  device/Device.cpp
  device/DynamicTypes.cpp
  device/ImageFile.cpp
  device/InitialThreads.cpp
  device/Packing.cpp)
# Its stand-ins for libomp's routines must not be seen outside the image.
set_target_properties(spruce_cpu_device PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_spruce_runtime(spruce_static_openmp
  static/Groups.cpp static/Loops.cpp static/Regions.cpp static/Tasks.cpp)

add_spruce_runtime(spruce_backtrace Backtrace.cpp)
# libbacktrace comes with GCC, and its header lies among GCC's own.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libbacktrace.a
  OUTPUT_VARIABLE libbacktrace OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET libbacktrace PARENT_PATH gcc_folder)
target_compile_options(spruce_backtrace PRIVATE "SHELL:-idirafter ${gcc_folder}/include")

# Bitcode for each vendor of GPUs. The driver links the routines of Team.cpp into
# each module, and the kernel of Packing.cpp into each image.
set(gpu_sources ${CMAKE_CURRENT_SOURCE_DIR}/gpu/Team.cpp ${CMAKE_CURRENT_SOURCE_DIR}/gpu/Packing.cpp)
set(gpu_libraries spruce spruce_packing)
set(gpu_headers ${PROJECT_SOURCE_DIR}/include/spruce/Runtime)
set(gpu_options -nogpulib -nostdlibinc -fno-exceptions -fconvergent-functions
  -I${PROJECT_SOURCE_DIR}/include)
foreach(triple nvptx64-nvidia-cuda amdgcn-amd-amdhsa)
  string(REGEX MATCH "^[^-]+" architecture ${triple})
  foreach(source library IN ZIP_LISTS gpu_sources gpu_libraries)
    set(bitcode ${PROJECT_BINARY_DIR}/lib/lib${library}_${architecture}.bc)
    add_custom_command(
      OUTPUT ${bitcode}
      COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ ${source} -o ${bitcode}
              --target=${triple} ${gpu_options} -c -emit-llvm -std=c++17 -O2
              -Xclang -disable-llvm-passes -Xclang -mcode-object-version=none
              -Wall -Wextra -Werror
      DEPENDS ${source} ${gpu_headers}/GPU.h ${gpu_headers}/Packing.h
      VERBATIM)
    list(APPEND gpu_bitcode ${bitcode})
  endforeach()
endforeach()
add_custom_target(spruce_gpu ALL DEPENDS ${gpu_bitcode})

# Never built: it gives the linters those files' compile commands.
add_library(SpruceGPUSource OBJECT EXCLUDE_FROM_ALL ${gpu_sources})
target_compile_options(SpruceGPUSource PRIVATE
  --target=nvptx64-nvidia-cuda ${gpu_options})

configure_file(gpu/spruce-setup-gpu.in ${PROJECT_BINARY_DIR}/bin/spruce-setup-gpu @ONLY)

install(TARGETS spruce_offload spruce_cpu_device spruce_static_openmp ARCHIVE DESTINATION lib)
install(FILES ${gpu_bitcode} DESTINATION lib)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/spruce-setup-gpu DESTINATION bin)
