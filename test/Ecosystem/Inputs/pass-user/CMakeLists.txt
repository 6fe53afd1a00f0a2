cmake_minimum_required(VERSION 3.25)
project(PassUser LANGUAGES C CXX)
find_package(Spruce 0.1 REQUIRED)

add_executable(pass-user pass-user.cpp)
target_link_libraries(pass-user PRIVATE Spruce::Transforms)
