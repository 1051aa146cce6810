# A game of its own: copy this folder anywhere, and build it against an installed Ledge.
cmake_minimum_required(VERSION 3.21)
project(summit LANGUAGES CXX)

if(NOT TARGET ledge::import)
  find_package(ledge REQUIRED)
endif()

# The rules need no window, so tests can play them.
add_library(summit_rules STATIC game.cpp)
target_include_directories(summit_rules PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(summit_rules PUBLIC SUMMIT_LEVEL="${CMAKE_CURRENT_SOURCE_DIR}/level.tmx")
target_link_libraries(summit_rules PUBLIC ledge::import)

find_package(SDL2 QUIET)
if(TARGET SDL2::SDL2)
  add_executable(summit main.cpp)
  target_link_libraries(summit PRIVATE summit_rules SDL2::SDL2)
endif()
