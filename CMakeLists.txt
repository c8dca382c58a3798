# The library alone, for FetchContent and add_subdirectory. `make` builds everything else.
cmake_minimum_required(VERSION 3.16)
file(STRINGS VERSION version)
project(fastrand VERSION ${version} LANGUAGES C)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "libfastrand runs only on Linux")
endif()

include(CheckCCompilerFlag)
find_package(Threads REQUIRED)

file(STRINGS lib/cflags flags REGEX "^-")
file(STRINGS lib/cflags optional_flags REGEX "^[?]")
foreach(line IN LISTS optional_flags)
  string(SUBSTRING "${line}" 1 -1 flag)
  string(MAKE_C_IDENTIFIER "FASTRAND_HAS${flag}" is_accepted)
  check_c_compiler_flag("${flag}" ${is_accepted})
  if(${is_accepted})
    list(APPEND flags "${flag}")
  endif()
endforeach()

add_library(fastrand STATIC bindings/amalgamation.c)
add_library(fastrand::fastrand ALIAS fastrand)
set_target_properties(fastrand PROPERTIES POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
target_compile_options(fastrand PRIVATE ${flags})
target_include_directories(fastrand PUBLIC include PRIVATE .)
target_link_libraries(fastrand PUBLIC Threads::Threads)
