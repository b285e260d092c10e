pkg_check_modules(epoxy QUIET IMPORTED_TARGET GLOBAL epoxy>=1.5)
if(NOT epoxy_FOUND)
    message(NOTICE "oclet-gl is left out: it needs libepoxy 1.5 or later (Debian: libepoxy-dev)")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
# By its path, so that a project which uses the installed archive has nothing more to find.
oclet_add_library(oclet-gl gl SOURCES ${sources} LINK ${epoxy_LINK_LIBRARIES})
pkg_get_variable(has_glx epoxy epoxy_has_glx)
target_compile_definitions(oclet-gl_objects PRIVATE EPOXY_HAS_GLX=$<BOOL:${has_glx}>)
target_include_directories(oclet-gl_objects SYSTEM PRIVATE ${epoxy_INCLUDE_DIRS})
oclet_add_pkg_config(oclet-gl DESCRIPTION "OpenGL objects as OpenCL memory" REQUIRES oclet REQUIRES_PRIVATE epoxy)
