add_spruce_library(SpruceRecords
  SOURCES
    DestroyCopies.cpp
    PrivateCopies.cpp
    RepairOrderedAssignments.cpp
    ReplaceRecordCalls.cpp
  LINK
    SpruceEmit)
