configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_executable(spruce-dependence-test Unit/DependenceTest.cpp)
target_link_libraries(spruce-dependence-test PRIVATE SpruceAnalysis)
