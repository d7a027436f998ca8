cmake_minimum_required(VERSION 3.20)

# Before project(), which would choose Debug for MSVC.
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or RelWithDebInfo")
set(CMAKE_CONFIGURATION_TYPES Release RelWithDebInfo CACHE STRING "What Visual Studio offers")
project(infer LANGUAGES CXX)

include(cmake/PaddleInference.cmake)
find_package(cudoctor CONFIG REQUIRED PATHS
             "${PROJECT_SOURCE_DIR}/third_party/cudoctor" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

add_executable(infer
  src/main.cpp src/benchmark.cpp src/engine_cache.cpp src/inputs.cpp src/npy.cpp src/options.cpp
  src/platform.cpp src/settings.cpp)
set_target_properties(infer PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON)
target_link_libraries(infer PRIVATE Paddle::Inference cudoctor::startup)
if(MSVC)
  target_compile_options(infer PRIVATE /utf-8)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 9)
  target_link_libraries(infer PRIVATE stdc++fs)
endif()
paddle_stage(infer)

# The program reads this project's settings.ini each time it starts, so a change needs no build.
file(WRITE "${PROJECT_BINARY_DIR}/notes/project-folder.txt" "${PROJECT_SOURCE_DIR}")
add_custom_command(TARGET infer POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different
          "${PROJECT_BINARY_DIR}/notes/project-folder.txt" "$<TARGET_FILE_DIR:infer>"
  VERBATIM)

find_program(CUDOCTOR_PROGRAM cudoctor DOC "For the target `compare`")
set(COMPARE_INPUT "" CACHE PATH "The --input of the target `compare`; empty for made-up data")
add_custom_target(compare
  COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:infer>" "-DCUDOCTOR=${CUDOCTOR_PROGRAM}"
          "-DINPUT=${COMPARE_INPUT}"
          -P "${PROJECT_SOURCE_DIR}/cmake/compare.cmake"
  DEPENDS infer
  COMMENT "Comparing the GPU's outputs with the CPU's"
  VERBATIM USES_TERMINAL)
