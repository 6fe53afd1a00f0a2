# What `make install` and `make package` deliver. The compiler finds its libraries
# in ../lib, so the layout is fixed, and an installation can be moved.
include(CMakePackageConfigHelpers)
set(output ${PROJECT_BINARY_DIR})

set_target_properties(spruce spruce-opt PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
install(TARGETS spruce spruce-opt RUNTIME DESTINATION bin)
install(PROGRAMS ${output}/bin/spruce-setup-mpi DESTINATION bin)
install(TARGETS spruce_backtrace ARCHIVE DESTINATION lib)

# fpm chooses its options by the command's name.
file(MAKE_DIRECTORY ${output}/bin)
file(CREATE_LINK spruce ${output}/bin/spruce-gfortran SYMBOLIC)
install(FILES ${output}/bin/spruce-gfortran DESTINATION bin)

configure_file(cmake/toolchain.cmake share/spruce/toolchain.cmake COPYONLY)
configure_file(cmake/meson.ini share/spruce/meson.ini COPYONLY)
install(DIRECTORY ${output}/share/spruce DESTINATION share)

file(CONFIGURE OUTPUT lib/libspruce.a CONTENT [[
/* A linker script: what Spruce's objects need, for a link by a C or C++ compiler. */
INPUT(libspruce_runtime.a AS_NEEDED("@LLVM_LIBRARY_DIR@/libomp.so" -latomic -lm))
]] @ONLY)
install(FILES ${output}/lib/libspruce.a DESTINATION lib)

add_custom_command(
  OUTPUT spruce.1
  COMMAND spruce --help=man > spruce.1
  DEPENDS spruce)
add_custom_target(SpruceManPage ALL DEPENDS spruce.1)
install(FILES ${output}/spruce.1 DESTINATION share/man/man1)
install(DIRECTORY docs examples DESTINATION share/doc/spruce)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/spruce)
install(FILES LICENSE DESTINATION share/doc/spruce RENAME copyright)

# The passes, for other MLIR tools.
install(DIRECTORY include/spruce ${output}/include/spruce DESTINATION include
  FILES_MATCHING PATTERN *.h PATTERN *.td PATTERN *.h.inc
  PATTERN CMakeFiles EXCLUDE PATTERN Driver EXCLUDE PATTERN LLVM EXCLUDE
  PATTERN Modules EXCLUDE)
install(EXPORT SpruceTargets NAMESPACE Spruce:: DESTINATION lib/cmake/spruce)
configure_file(cmake/SpruceConfig.cmake.in package/SpruceConfig.cmake @ONLY)
write_basic_package_version_file(package/SpruceConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${output}/package/ DESTINATION lib/cmake/spruce)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME spruce)
set(CPACK_PACKAGE_CONTACT "The Spruce project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Optimizing Fortran compiler")
set(CPACK_PACKAGE_DESCRIPTION
  "Spruce joins its own optimizer to Flang's front end and LLVM, and takes gfortran's options.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# The compiler's own libraries, and what programs are linked with.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
  libc6 libclang-cpp22 libgcc-s1 libllvm22 libmlir-22 libquadmath0 libstdc++6
  clang-22 clang-tools-22 flang-22 g++ libclang-rt-22-dev liboffload-22-dev libomp-22-dev lld-22 llvm-22
  python3)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libclang-22-dev, libflang-22-dev, libmlir-22-dev, llvm-22-dev")
include(CPack)
