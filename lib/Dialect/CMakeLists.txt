add_spruce_library(SpruceDialect
  SOURCES
    SpruceOps.cpp
  LINK
    MLIR)
