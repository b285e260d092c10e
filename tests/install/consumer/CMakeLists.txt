# A user's project, built against an installed Oclet.
cmake_minimum_required(VERSION 3.16)
project(consumer C)

find_package(oclet 0.1 REQUIRED)
find_package(oclet REQUIRED) # as a second subproject would

add_executable(shared ../../../examples/saxpy.c)
target_link_libraries(shared PRIVATE oclet::oclet)

add_executable(static ../../../examples/saxpy.c)
target_link_libraries(static PRIVATE oclet::oclet_static)
