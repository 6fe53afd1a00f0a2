add_subdirectory(Transforms)
add_subdirectory(ABI)
add_subdirectory(Driver)
