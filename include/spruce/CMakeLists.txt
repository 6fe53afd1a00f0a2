add_spruce_passes(Transforms)
add_spruce_passes(ABI)
