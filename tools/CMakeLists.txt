if(LEDGE_SCENE OR LEDGE_TOOLS OR LEDGE_TESTS OR LEDGE_BENCHMARKS)
  add_subdirectory(scene)
endif()
if(NOT LEDGE_TOOLS)
  return()
endif()

add_library(ledge_tools_common STATIC common/host.cpp common/look.cpp common/output_file.cpp common/story.cpp)
ledge_target(ledge_tools_common)
target_include_directories(ledge_tools_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ledge_tools_common PUBLIC ledge::scene)

ledge_dependency(nlohmann_json)
ledge_dependency(CLI11)
add_executable(ledge cli/film.cpp cli/json_report.cpp cli/main.cpp cli/run.cpp cli/summary.cpp cli/svg.cpp)
ledge_target(ledge)
target_link_libraries(ledge PRIVATE ledge_tools_common nlohmann_json::nlohmann_json CLI11::CLI11)
# Flags are parsed once, and optimising the parser takes longer than building the rest of the command.
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O0>)

add_custom_target(ledge_programs)
add_dependencies(ledge_programs ledge)
add_subdirectory(testbed)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/examples/recipes/CMakeLists.txt)
  add_subdirectory(examples/recipes)
endif()
