# Compiler settings. They belong to this directory and those below, so a project that embeds Oclet never sees them.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

add_compile_options(
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings
    -Wno-missing-field-initializers # zero means the default
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(OCLET_WERROR)
    add_compile_options(-Werror)
endif()
if(OCLET_SANITIZE)
    add_compile_options(-fsanitize=${OCLET_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${OCLET_SANITIZE})
endif()
