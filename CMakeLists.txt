cmake_minimum_required(VERSION 3.16)
project(grapheme LANGUAGES C)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS csrc/*.c)
add_library(grapheme STATIC ${sources})
add_library(grapheme::grapheme ALIAS grapheme)
target_include_directories(grapheme PUBLIC csrc/include PRIVATE csrc)
target_compile_features(grapheme PUBLIC c_std_99)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    # With --gc-sections, what a firmware does not call is left out.
    target_compile_options(grapheme PRIVATE -ffunction-sections -fdata-sections)
endif()
