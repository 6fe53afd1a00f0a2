add_spruce_library(SpruceRepairs
  SOURCES
    OrderedAssignments.cpp
    PointerResults.cpp
  LINK
    SpruceEmit)
