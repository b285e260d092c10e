include(../particles/window.cmake)
oclet_add_window_example(mesh)
