add_spruce_library(SpruceTransforms
  SOURCES
    ReleaseStack.cpp
  LINK
    FIRBuilder
    HLFIRDialect)
