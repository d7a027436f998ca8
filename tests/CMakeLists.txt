# GoogleTest is built from Debian's sources, so that MinGW gets the same one.
find_path(GOOGLETEST_DIR googletest/src/gtest-all.cc PATHS /usr/src/googletest
          NO_CMAKE_FIND_ROOT_PATH)
add_executable(unit_tests)
if(GOOGLETEST_DIR)
  set(gtest "${GOOGLETEST_DIR}/googletest")
  add_library(googletest STATIC "${gtest}/src/gtest-all.cc" "${gtest}/src/gtest_main.cc")
  target_include_directories(googletest SYSTEM PUBLIC "${gtest}/include" PRIVATE "${gtest}")
  target_compile_options(googletest PRIVATE -O0)
  target_link_libraries(unit_tests PRIVATE googletest)
else()
  find_package(GTest REQUIRED)
  target_link_libraries(unit_tests PRIVATE GTest::gtest_main)
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp unit/*/*.cpp)
target_sources(unit_tests PRIVATE ${unit_sources})
target_include_directories(unit_tests PRIVATE unit)
target_compile_options(unit_tests PRIVATE -O0)
target_link_libraries(unit_tests PRIVATE cudoctor_core)

# The stand-ins for what a test machine lacks. They are never installed.
add_library(stand_in_driver SHARED stand_ins/driver.cpp)
set_target_properties(stand_in_driver PROPERTIES PREFIX "" WINDOWS_EXPORT_ALL_SYMBOLS ON)
add_executable(stand_in_nvidia_smi stand_ins/nvidia_smi.cpp)
add_executable(stand_in_python stand_ins/python_${platform}.cpp)
target_link_libraries(stand_in_python PRIVATE ${CMAKE_DL_LIBS})
set(stand_ins stand_in_driver stand_in_nvidia_smi stand_in_python)
if(WIN32)
  add_executable(stand_in_terminal stand_ins/terminal_windows.cpp)
  target_link_options(stand_in_python PRIVATE -municode)
  list(APPEND stand_ins stand_in_terminal)
  add_executable(predict predict_windows.cpp)
  target_link_libraries(predict PRIVATE cudoctor_core)
  target_link_options(predict PRIVATE -s -Wl,--gc-sections)
endif()
foreach(target IN LISTS stand_ins)
  target_link_options(${target} PRIVATE -s -static-libstdc++ -static-libgcc $<$<BOOL:${WIN32}>:-static>)
endforeach()

# The tests build these as a user would. Here they get our warnings, and the linter.
file(GLOB project_sources CONFIGURE_DEPENDS ../data/project/src/*.cpp)
add_library(generated_project OBJECT ${project_sources} ../data/startup/cudoctor_startup.c
            stand_ins/paddle/paddle_inference.cpp)
set_source_files_properties(../data/startup/cudoctor_startup.c PROPERTIES LANGUAGE CXX)
set_target_properties(generated_project PROPERTIES CXX_STANDARD 17)
target_include_directories(generated_project PRIVATE ../data/startup stand_ins/paddle stand_ins)
target_compile_definitions(generated_project PRIVATE
  PADDLE_SDK_HAS_GPU=1 PADDLE_SDK_HAS_TENSORRT=1 PADDLE_DLL_INFERENCE NOMINMAX)
target_compile_options(generated_project PRIVATE
  -O0 -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${CUDOCTOR_WERROR}>:-Werror>)
