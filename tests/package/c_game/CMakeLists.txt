# A game in C alone, against an installed Ledge.
cmake_minimum_required(VERSION 3.21)
project(c_game LANGUAGES C)

find_package(ledge REQUIRED COMPONENTS c)
add_executable(c_game ${SOURCE})
target_link_libraries(c_game PRIVATE ledge::c)
