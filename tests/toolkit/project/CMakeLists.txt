cmake_minimum_required(VERSION 3.16)
set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "")
find_package(ASC REQUIRED)
project(demo LANGUAGES ASC CXX)

add_library(first STATIC first.asc)
target_include_directories(first SYSTEM PRIVATE include)

ascendc_library(twins SHARED twins.cpp)

add_executable(demo main.cpp launch.asc)
target_link_libraries(demo PRIVATE first twins tiling_api platform m)
