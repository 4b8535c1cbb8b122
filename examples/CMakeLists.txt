# cmake -S examples -B build/example && cmake --build build/example, with `pygrapheme` on the PATH.
cmake_minimum_required(VERSION 3.16)
project(example LANGUAGES C)

add_subdirectory(.. grapheme)
find_program(PYGRAPHEME pygrapheme REQUIRED)
set(models ${CMAKE_CURRENT_SOURCE_DIR}/../models)
add_custom_command(OUTPUT model.c DEPENDS ${models}/de.model
                   COMMAND ${PYGRAPHEME} compile ${models}/de.model --no-rules -o model.c)
add_custom_command(OUTPUT towns.c DEPENDS ${models}/de-towns.lex
                   COMMAND ${PYGRAPHEME} compile ${models}/de-towns.lex -o towns.c)

add_executable(recognize recognize.c model.c towns.c)
target_link_libraries(recognize grapheme::grapheme)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(recognize PRIVATE -Wl,--gc-sections)
endif()
