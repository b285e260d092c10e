include(window.cmake)
oclet_add_window_example(particles)
