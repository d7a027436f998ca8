# scikit-build-core makes the wheel of a release from this, so it holds the program that was tested.
cmake_minimum_required(VERSION 3.22)
project(cudoctor_wheel NONE)

include(../install.cmake)
install(FILES "${cudoctor_notices}" DESTINATION "${SKBUILD_METADATA_DIR}")
