# A game of its own: copy this folder anywhere, and build it against an installed Ledge.
cmake_minimum_required(VERSION 3.21)
project(sdl_game LANGUAGES CXX)

if(NOT TARGET ledge::ledge)
  find_package(ledge 0.1 REQUIRED)
endif()
find_package(SDL2 REQUIRED)

add_executable(sdl_game main.cpp)
target_link_libraries(sdl_game PRIVATE ledge::ledge $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
