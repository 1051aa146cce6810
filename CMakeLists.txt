cmake_minimum_required(VERSION 3.21)
project(ledge VERSION 0.1.0 LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_package(glm REQUIRED)
find_package(hwy REQUIRED)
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

add_subdirectory(engine)
