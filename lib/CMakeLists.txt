add_subdirectory(Transforms)
add_subdirectory(Driver)
