# Defines cudoctor_dependencies. CLI11, fmt, nlohmann-json and toml++ are used as headers only, and
# the rest is linked statically, so that the binary needs none of them at run time.
add_library(cudoctor_dependencies INTERFACE)
target_compile_definitions(cudoctor_dependencies INTERFACE FMT_HEADER_ONLY=1)

if(CMAKE_CROSSCOMPILING)
  # The headers suit any target, but /usr/include as a whole would hide MinGW's own.
  set(private_include "${PROJECT_BINARY_DIR}/dependency-headers")
  file(MAKE_DIRECTORY "${private_include}")
  foreach(header CLI/CLI.hpp fmt/format.h nlohmann/json.hpp toml++/toml.h)
    cmake_path(GET header PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${folder}_INCLUDE_DIR" location)
    find_path(${location} "${header}" PATHS /usr/include /usr/local/include
              NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    file(CREATE_LINK "${${location}}/${folder}" "${private_include}/${folder}" SYMBOLIC)
  endforeach()
  target_include_directories(cudoctor_dependencies SYSTEM INTERFACE "${private_include}")

  set(CUDOCTOR_WINDOWS_LIBRARIES "" CACHE PATH "What tools/windows_libraries.sh has filled")
  if(NOT EXISTS "${CUDOCTOR_WINDOWS_LIBRARIES}/lib/libre2.a")
    message(FATAL_ERROR "Run tools/windows_libraries.sh DIR, and set CUDOCTOR_WINDOWS_LIBRARIES=DIR")
  endif()
  target_include_directories(cudoctor_dependencies SYSTEM INTERFACE
    "${CUDOCTOR_WINDOWS_LIBRARIES}/include")
  foreach(library re2 archive lzma isal)
    target_link_libraries(cudoctor_dependencies INTERFACE
      "${CUDOCTOR_WINDOWS_LIBRARIES}/lib/lib${library}.a")
  endforeach()
  set_source_files_properties(src/formats/archive/tar.cpp src/formats/archive/xz.cpp PROPERTIES
    COMPILE_DEFINITIONS "LIBARCHIVE_STATIC;LZMA_API_STATIC")
  target_link_libraries(cudoctor_dependencies INTERFACE bcrypt)
else()
  find_package(CLI11 2.1 REQUIRED)
  find_package(fmt 8 REQUIRED)
  find_package(nlohmann_json 3.10 REQUIRED)
  # Debian's CMake package of toml++ links its shared library.
  find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)
  target_include_directories(cudoctor_dependencies SYSTEM INTERFACE "${TOMLPLUSPLUS_INCLUDE_DIR}")
  find_library(RE2_LIBRARY libre2.a REQUIRED)
  find_package(Threads REQUIRED)
  target_link_libraries(cudoctor_dependencies INTERFACE
    CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json "${RE2_LIBRARY}" Threads::Threads)

  # Of libarchive only the tar reader is linked, and of libcrypto only SHA-256. Neither brings the
  # dependencies of the whole library.
  foreach(library archive lzma crypto)
    find_library(${library}_LIBRARY NAMES lib${library}.a ${library} REQUIRED)
    target_link_libraries(cudoctor_dependencies INTERFACE "${${library}_LIBRARY}")
  endforeach()

  set(CUDOCTOR_LINUX_LIBRARIES "" CACHE PATH "What tools/linux_libraries.sh has filled")
  if(CUDOCTOR_LINUX_LIBRARIES)
    target_include_directories(cudoctor_dependencies SYSTEM INTERFACE
      "${CUDOCTOR_LINUX_LIBRARIES}/include")
    target_link_libraries(cudoctor_dependencies INTERFACE "${CUDOCTOR_LINUX_LIBRARIES}/lib/libisal.a")
  else()
    find_library(ISAL_LIBRARY NAMES libisal.a isal)
    if(NOT ISAL_LIBRARY)
      message(FATAL_ERROR
        "Install ISA-L, or run tools/linux_libraries.sh DIR and set CUDOCTOR_LINUX_LIBRARIES=DIR")
    endif()
    target_link_libraries(cudoctor_dependencies INTERFACE "${ISAL_LIBRARY}")
  endif()
endif()
