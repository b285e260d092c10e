# A project to copy. It uses an installed Oclet or, given -DOCLET_REPOSITORY=URL, fetches and builds one.
cmake_minimum_required(VERSION 3.21)
project(starter LANGUAGES C)

set(OCLET_REPOSITORY "" CACHE STRING "The git URL to fetch Oclet from")
set(OCLET_TAG "main" CACHE STRING "The tag or commit to fetch")

if(OCLET_REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(oclet GIT_REPOSITORY "${OCLET_REPOSITORY}" GIT_TAG "${OCLET_TAG}")
    FetchContent_MakeAvailable(oclet)
else()
    find_package(oclet 0.3 REQUIRED)
endif()

add_executable(starter main.c)
target_link_libraries(starter PRIVATE oclet::oclet)
oclet_add_kernels(starter motion.cl) # writes motion.cl.h
