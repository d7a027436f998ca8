cmake_minimum_required(VERSION 3.22)
project(cudoctor VERSION 0.1.0 LANGUAGES CXX)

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
target_compile_options(cudoctor_core PUBLIC
  -Wall -Wextra -Wconversion -Wshadow
  -Wno-missing-field-initializers # Designated initializers leave fields out on purpose.
  -Wno-restrict # GCC 12 reports it wrongly for "text" + std::string (GCC bug 105329).
  -ffunction-sections -fdata-sections
  $<$<BOOL:${CUDOCTOR_WERROR}>:-Werror>)
set_source_files_properties(src/api/session.cpp PROPERTIES
  COMPILE_DEFINITIONS CUDOCTOR_VERSION="${PROJECT_VERSION}")

if(WIN32)
  target_compile_definitions(cudoctor_core PUBLIC NOMINMAX WIN32_LEAN_AND_MEAN)
  target_link_libraries(cudoctor_core PUBLIC setupapi)
  target_link_options(cudoctor_core PUBLIC -static)
else()
  # Else the program gets a copy of `environ`, which tools/portable.py's linker leaves empty.
  set_source_files_properties(src/os/linux/host.cpp PROPERTIES COMPILE_OPTIONS -fPIC)
  # Not -static: the probe must load the driver with the machine's own glibc.
  target_link_libraries(cudoctor_core PUBLIC ${CMAKE_DL_LIBS})
  target_link_options(cudoctor_core PUBLIC -static-libstdc++ -static-libgcc -Wl,-z,noexecstack)
endif()

if(CUDOCTOR_PRECOMPILE)
  target_precompile_headers(cudoctor_core PRIVATE
    <algorithm> <array> <chrono> <functional> <map> <memory> <optional> <ranges> <set> <span>
    <stdexcept> <string> <string_view> <variant> <vector>)
  # ccache needs this option to cache a file that uses a precompiled header.
  target_compile_options(cudoctor_core PRIVATE -fpch-preprocess)
  # Every test spends most of its time in these few files, which seldom change.
  file(GLOB hot_sources src/base/*.cpp src/fit/gpu.cpp src/formats/python/*.cpp src/solver/*.cpp
       src/tables/cuda.cpp)
  set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS -O2)
  set_source_files_properties(${hot_sources} src/os/linux/host.cpp PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON)
  if(NOT WIN32)
    # Unoptimised code has many symbols, and the default linker takes seconds over them.
    # gold would export the C++ library's unique symbols, which clash with a loaded library's.
    target_link_options(cudoctor_core PUBLIC -fuse-ld=gold -Wl,--no-gnu-unique)
  endif()
endif()

if(CUDOCTOR_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  # GCC judges deprecation; Clang would report what libstdc++ 12 uses inside stable_sort.
  target_compile_options(cudoctor_core PUBLIC ${sanitizers} -fsanitize=fuzzer-no-link
    -Wno-unknown-warning-option -Wno-deprecated-declarations -Wno-sign-conversion)
  target_compile_definitions(cudoctor_core PUBLIC _GLIBCXX_ASSERTIONS)
  target_link_options(cudoctor_core PUBLIC ${sanitizers})
endif()

add_executable(cudoctor src/cli/main.cpp)
target_link_libraries(cudoctor PRIVATE cudoctor_core)
target_link_options(cudoctor PRIVATE -Wl,--gc-sections $<$<CONFIG:Release>:-s>)
install(TARGETS cudoctor)
install(DIRECTORY sdk/ DESTINATION share/cudoctor PATTERN .clang-tidy EXCLUDE)

if(CUDOCTOR_TESTS)
  add_subdirectory(tests)
endif()
