add_spruce_library(SprucePlan
  SOURCES
    PlanGroup.cpp
    PlanStatement.cpp
    Schedule.cpp
  LINK
    SpruceAnalysis)
