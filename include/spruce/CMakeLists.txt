add_spruce_dialect()
add_spruce_passes(Transforms)
add_spruce_passes(ABI)
add_spruce_passes(OpenMP)
