# Installs `cudoctor_program`. In a wheel, pip puts it among an environment's commands.
if(SKBUILD)
  set(programs "${SKBUILD_SCRIPTS_DIR}")
  set(data "${SKBUILD_DATA_DIR}/share")
else()
  set(programs bin)
  set(data share)
endif()
install(PROGRAMS "${cudoctor_program}" DESTINATION "${programs}")
install(DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/../sdk/" DESTINATION "${data}/cudoctor"
        PATTERN .clang-tidy EXCLUDE)
