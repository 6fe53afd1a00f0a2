add_spruce_library(SpruceMemory
  SOURCES
    MarkRecursion.cpp
    TagStorage.cpp
  LINK
    SpruceEmit)
