# Defines the target Paddle::Inference and the function paddle_stage, and stops a build that could
# not work with the SDK. The SDK is the folder named in paddle-sdk.txt, or by -DPADDLE_SDK=<folder>.

set(PADDLE_SDK "" CACHE PATH "The Paddle Inference SDK, in place of the one in paddle-sdk.txt")
set(paddle_sdk "${PADDLE_SDK}")
if(NOT paddle_sdk)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS paddle-sdk.txt)
  file(STRINGS paddle-sdk.txt paddle_sdk ENCODING UTF-8 REGEX "^[^#]" LIMIT_COUNT 1)
  string(REGEX REPLACE "^[ \t\"]+|[ \t\"]+$" "" paddle_sdk "${paddle_sdk}")
  string(REPLACE "\\" "/" paddle_sdk "${paddle_sdk}")
endif()
get_filename_component(paddle_sdk "${paddle_sdk}" ABSOLUTE BASE_DIR "${PROJECT_SOURCE_DIR}")
if(NOT EXISTS "${paddle_sdk}/paddle/include/paddle_inference_api.h"
   OR NOT EXISTS "${paddle_sdk}/version.txt")
  message(FATAL_ERROR "${paddle_sdk} is no Paddle Inference SDK. In paddle-sdk.txt, name the "
                      "folder that holds version.txt, paddle and third_party.")
endif()
file(READ "${paddle_sdk}/version.txt" paddle_build)
# The brackets in a folder's name are no pattern.
string(REGEX REPLACE "([][*?])" "[\\1]" paddle_pattern "${paddle_sdk}")

if(WIN32)
  set(paddle_library "${paddle_sdk}/paddle/lib/paddle_inference.dll")
else()
  set(paddle_library "${paddle_sdk}/paddle/lib/libpaddle_inference.so")
endif()
if(NOT EXISTS "${paddle_library}")
  message(FATAL_ERROR "There is no ${paddle_library}. Is this an SDK for ${CMAKE_SYSTEM_NAME}?")
endif()
if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8 OR CMAKE_CXX_COMPILER_ARCHITECTURE_ID MATCHES "^ARM")
  message(FATAL_ERROR "Paddle Inference is x64 only; with another build the program would end in "
                      "0xc000007b. Delete the build folder, and configure with -A x64 or from "
                      "the x64 Native Tools Command Prompt.")
endif()
if(WIN32 AND NOT MSVC AND paddle_build MATCHES "CXX compiler version: 19")
  message(FATAL_ERROR "This SDK was built with MSVC, and its C++ interface links with no other "
                      "compiler. Use Visual Studio 2019 or later.")
endif()

get_property(paddle_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(paddle_multi_config)
  set(paddle_configurations "${CMAKE_CONFIGURATION_TYPES}")
else()
  set(paddle_configurations "${CMAKE_BUILD_TYPE}")
endif()
if(paddle_configurations MATCHES "[Dd][Ee][Bb][Uu][Gg]")
  message(FATAL_ERROR "The SDK is a Release build. With MSVC, a Debug program lays out "
                      "std::string and std::vector differently and crashes in Paddle. Use "
                      "-DCMAKE_BUILD_TYPE=Release, or RelWithDebInfo to debug.")
endif()

if(MSVC)
  # The SDK's static libraries state their runtime. Without them, the DLL's imports tell.
  file(GLOB paddle_glog "${paddle_pattern}/third_party/install/glog/lib/*.lib")
  set(paddle_runtime MultiThreaded)
  set(paddle_option /MT)
  foreach(paddle_file IN LISTS paddle_glog paddle_library)
    file(STRINGS "${paddle_file}" paddle_stated LIMIT_COUNT 1
         REGEX "RuntimeLibrary=M[DT]|^(MSVCP|VCRUNTIME|msvcp|vcruntime)140\\.dll$")
    if(paddle_stated)
      if(NOT paddle_stated MATCHES "RuntimeLibrary=MT")
        set(paddle_runtime MultiThreadedDLL)
        set(paddle_option /MD)
      endif()
      break()
    endif()
  endforeach()
  if((CMAKE_MSVC_RUNTIME_LIBRARY AND NOT CMAKE_MSVC_RUNTIME_LIBRARY STREQUAL paddle_runtime)
     OR " ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE} " MATCHES " [-/]M[DT]d? ")
    message(FATAL_ERROR "The SDK was built with ${paddle_option}, and another C++ runtime ends in "
                        "LNK2038. Leave CMAKE_MSVC_RUNTIME_LIBRARY unset, and /MD and /MT out of "
                        "the flags.")
  endif()
  set(CMAKE_MSVC_RUNTIME_LIBRARY ${paddle_runtime})
endif()

add_library(Paddle::Inference SHARED IMPORTED)
set_target_properties(Paddle::Inference PROPERTIES IMPORTED_LOCATION "${paddle_library}")
target_include_directories(Paddle::Inference INTERFACE "${paddle_sdk}/paddle/include")
foreach(paddle_feature GPU TENSORRT)
  string(FIND "${paddle_build}" "WITH_${paddle_feature}: ON" paddle_at)
  target_compile_definitions(Paddle::Inference INTERFACE
    "PADDLE_SDK_HAS_${paddle_feature}=$<NOT:$<EQUAL:${paddle_at},-1>>")
endforeach()

set(paddle_staged "")
if(WIN32)
  set_target_properties(Paddle::Inference PROPERTIES
    IMPORTED_IMPLIB "${paddle_sdk}/paddle/lib/paddle_inference.lib")
  target_compile_definitions(Paddle::Inference INTERFACE NOMINMAX)
  file(GLOB_RECURSE paddle_staged "${paddle_pattern}/paddle/lib/*.dll"
       "${paddle_pattern}/third_party/install/*.dll")
  configure_file("${paddle_sdk}/version.txt" notes/paddle-version.txt COPYONLY)
  list(APPEND paddle_staged "${CMAKE_CURRENT_BINARY_DIR}/notes/paddle-version.txt")
else()
  # The SDK's libraries do not find each other, and Paddle opens MKL by its bare name. So the
  # program links them all, and its own search path names their folders.
  file(GLOB paddle_companions "${paddle_pattern}/paddle/lib/*.so*")
  foreach(paddle_name mklml onednn mkldnn openblas onnxruntime paddle2onnx openvino tbb)
    file(GLOB_RECURSE paddle_found "${paddle_pattern}/third_party/install/${paddle_name}/*.so*")
    list(APPEND paddle_companions ${paddle_found})
  endforeach()
  list(FILTER paddle_companions INCLUDE REGEX "\\.so[.0-9]*$")
  list(FILTER paddle_companions EXCLUDE REGEX "/lib(paddle_inference|tbbbind|tbbmalloc)[^/]*$")
  target_link_libraries(Paddle::Inference INTERFACE
    -Wl,--push-state,--no-as-needed ${paddle_companions} -Wl,--pop-state)
  # CUDA's libraries are the machine's business, or the bundle's.
  target_link_options(Paddle::Inference INTERFACE LINKER:--allow-shlib-undefined)
endif()

if(paddle_build MATCHES "CUDA version: ([0-9]+\\.[0-9]+)")
  set(paddle_needs "{\"bundle_version\": 1, \"cuda\": \"${CMAKE_MATCH_1}\"}\n")
  file(CONFIGURE OUTPUT notes/gpu-needs.json CONTENT "${paddle_needs}")
  list(APPEND paddle_staged "${CMAKE_CURRENT_BINARY_DIR}/notes/gpu-needs.json")
endif()

# Puts the SDK's DLLs beside the program after each build, with what the start-up check reads.
# cuDNN, cuBLAS and TensorRT are not in the SDK: `cudoctor check` says whether they are found.
function(paddle_stage target)
  if(paddle_staged)
    add_custom_command(TARGET ${target} POST_BUILD
      COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${paddle_staged} "$<TARGET_FILE_DIR:${target}>"
      VERBATIM)
  endif()
endfunction()
