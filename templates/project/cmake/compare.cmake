# Runs the model on the CPU and on the GPU, and compares the outputs.
if(NOT CUDOCTOR)
  message(FATAL_ERROR "cudoctor is not on PATH. Configure with -DCUDOCTOR_PROGRAM=<its path>.")
endif()
if(INPUT)
  set(input --input "${INPUT}")
endif()

file(REMOVE_RECURSE compared)
foreach(device cpu gpu)
  execute_process(COMMAND "${PROGRAM}" --device ${device} --output compared/${device} ${input}
                  OUTPUT_VARIABLE said ECHO_OUTPUT_VARIABLE RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "The run on the ${device} failed (${status}).")
  endif()
endforeach()

set(precision fp16)
if(said MATCHES "device: [^\n]*, fp32")
  set(precision fp32)
endif()
execute_process(COMMAND "${CUDOCTOR}" compare compared/gpu compared/cpu --precision ${precision}
                RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "The outputs differ by more than ${precision} explains.")
endif()
