configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_executable(spruce-dependence-test Unit/DependenceTest.cpp)
target_link_libraries(spruce-dependence-test PRIVATE SpruceAnalysis)

add_executable(spruce-variation-test Unit/VariationTest.cpp)
target_link_libraries(spruce-variation-test PRIVATE SpruceAnalysis)
target_precompile_headers(spruce-variation-test REUSE_FROM SprucePrecompiled)

add_executable(spruce-graph-test Unit/GraphTest.cpp)
target_link_libraries(spruce-graph-test PRIVATE SpruceAnalysis)
