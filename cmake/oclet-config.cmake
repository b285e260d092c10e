include(CMakeFindDependencyMacro)
find_dependency(Threads)

find_path(OCLET_OPENCL_INCLUDE_DIR CL/cl.h DOC "The Khronos OpenCL headers")
if(NOT OCLET_OPENCL_INCLUDE_DIR)
    set(oclet_FOUND FALSE)
    set(oclet_NOT_FOUND_MESSAGE "Oclet's headers need the Khronos OpenCL headers (Debian: opencl-c-headers)")
    return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/oclet-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/oclet-kernels.cmake")
set_property(TARGET oclet::oclet oclet::oclet_static
    APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${OCLET_OPENCL_INCLUDE_DIR}")

# find_package(oclet COMPONENTS gl picture math gen) asks for optional parts.
foreach(part ${oclet_FIND_COMPONENTS})
    if(TARGET oclet::${part})
        set(oclet_${part}_FOUND TRUE)
    elseif(oclet_FIND_REQUIRED_${part})
        set(oclet_FOUND FALSE)
        set(oclet_NOT_FOUND_MESSAGE "This installation of Oclet was built without oclet::${part}")
    endif()
endforeach()
