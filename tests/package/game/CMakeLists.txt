# A game outside Ledge's tree. It gets Ledge from LEDGE_GIT, from LEDGE_FOLDER, or else from an install.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(LEDGE_GIT)
  include(FetchContent)
  FetchContent_Declare(ledge GIT_REPOSITORY ${LEDGE_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(ledge)
elseif(LEDGE_FOLDER)
  add_subdirectory(${LEDGE_FOLDER} ledge)
else()
  find_package(ledge 0.1 REQUIRED COMPONENTS scene)
endif()

add_executable(engine_only engine_only.cpp)
target_link_libraries(engine_only PRIVATE ledge::engine)

if(TARGET ledge::scene)
  add_executable(game game.cpp)
  target_link_libraries(game PRIVATE ledge::ledge ledge::scene)
endif()

if(TARGET ledge::import)
  add_executable(with_levels with_levels.cpp)
  target_link_libraries(with_levels PRIVATE ledge::import)
endif()
