cmake_minimum_required(VERSION 3.22)
project(cudoctor VERSION 0.2.0 LANGUAGES CXX)

set(CUDOCTOR_LINKER "" CACHE STRING "A command that links the program, given the usual command")
option(CUDOCTOR_STATIC "Link every library into the program that can be" OFF)
option(CUDOCTOR_TESTS "Build the unit tests" OFF)
option(CUDOCTOR_WERROR "Treat compiler warnings as errors" OFF)
option(CUDOCTOR_PRECOMPILE "Precompile the standard headers, which can hide a missing include" OFF)
option(CUDOCTOR_SANITIZE "Build with ASan and UBSan, and for libFuzzer; needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

include(cmake/dependencies.cmake)

file(GLOB_RECURSE data_files CONFIGURE_DEPENDS data/* scripts/* sdk/* templates/*)
add_custom_command(
  OUTPUT embedded_data.cpp
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DOUTPUT=embedded_data.cpp
          -P "${PROJECT_SOURCE_DIR}/cmake/embed_data.cmake"
  DEPENDS ${data_files} cmake/embed_data.cmake
  VERBATIM)

string(TOLOWER "${CMAKE_SYSTEM_NAME}" platform)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/cli/main\\.cpp$|/src/os/(linux|windows)/")
file(GLOB platform_sources CONFIGURE_DEPENDS src/os/${platform}/*.cpp)
list(APPEND sources ${platform_sources})

# `check` reads a generated project's settings with that project's own parser.
add_library(cudoctor_core STATIC ${sources} templates/project/src/settings.cpp embedded_data.cpp)
target_include_directories(cudoctor_core PUBLIC src .)
target_link_libraries(cudoctor_core PUBLIC cudoctor_dependencies)
set_source_files_properties(src/api/session.cpp PROPERTIES
  COMPILE_DEFINITIONS CUDOCTOR_VERSION="${PROJECT_VERSION}")

if(WIN32)
  target_compile_definitions(cudoctor_core PUBLIC NOMINMAX WIN32_LEAN_AND_MEAN)
endif()
if(CUDOCTOR_PRECOMPILE)
  target_precompile_headers(cudoctor_core PRIVATE
    <algorithm> <array> <chrono> <functional> <map> <memory> <optional> <ranges> <set> <span>
    <stdexcept> <string> <string_view> <variant> <vector>)
endif()
include(cmake/compiler_options.cmake)

add_executable(cudoctor src/cli/main.cpp)
target_link_libraries(cudoctor PRIVATE cudoctor_core)
target_link_options(cudoctor PRIVATE ${cudoctor_small_link})
if(CUDOCTOR_LINKER)
  set_target_properties(cudoctor PROPERTIES CXX_LINKER_LAUNCHER "${CUDOCTOR_LINKER}")
  set_property(TARGET cudoctor PROPERTY LINK_DEPENDS
    "${PROJECT_SOURCE_DIR}/tools/portable.py" "${PROJECT_SOURCE_DIR}/tools/newer_glibc.c")
endif()
if(WIN32)
  enable_language(RC)
  configure_file(cmake/cudoctor.rc.in cudoctor.rc @ONLY)
  target_sources(cudoctor PRIVATE "${PROJECT_BINARY_DIR}/cudoctor.rc")
  target_link_options(cudoctor PRIVATE $<$<BOOL:${MSVC}>:/MANIFEST:NO>)
endif()

set(cudoctor_program "$<TARGET_FILE:cudoctor>")
include(cmake/install.cmake)

if(CUDOCTOR_TESTS)
  add_subdirectory(tests)
endif()
