cmake_minimum_required(VERSION 3.21)
project(ledge VERSION 0.1.0 DESCRIPTION "A 2D rigid-body physics engine for games" LANGUAGES CXX)

option(LEDGE_TOOLS "Build the ledge command" ${PROJECT_IS_TOP_LEVEL})
option(LEDGE_SCENE "Build ledge::scene, which loads scene files" ${PROJECT_IS_TOP_LEVEL})
option(LEDGE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LEDGE_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LEDGE_INSTALL "Add the install and packaging rules" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(tools/cmake/dependencies.cmake)
ledge_dependency(glm)
ledge_dependency(hwy)
find_package(Threads REQUIRED)

# Settings for each of Ledge's own targets. None of them reaches a user's target.
function(ledge_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Fused or reordered arithmetic would make results differ between machines.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-fast-math -fno-math-errno)
  if(PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Werror)
  endif()
endfunction()

if(LEDGE_TESTS)
  enable_testing()
endif()

add_subdirectory(engine)
foreach(folder mechanics tools tests bench)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
