if(NOT LEDGE_TOOLS)
  return()
endif()

ledge_dependency(nlohmann_json)
set(sources command_test.cpp fixed_step_test.cpp kept_saves_test.cpp scene_faults_test.cpp scene_keys_test.cpp scene_state_test.cpp
            scene_tiles_test.cpp scene_writer_test.cpp track_test.cpp)
add_executable(ledge_tools_tests ${sources})
ledge_target(ledge_tools_tests)
target_link_libraries(ledge_tools_tests PRIVATE ledge_test_main ledge_tools_common nlohmann_json::nlohmann_json)
target_compile_definitions(ledge_tools_tests PRIVATE LEDGE_COMMAND="$<TARGET_FILE:ledge>"
                                                     LEDGE_TOOLS_DIR="${PROJECT_SOURCE_DIR}/tools")
target_precompile_headers(ledge_tools_tests PRIVATE scene_fixture.hpp)
add_dependencies(ledge_tools_tests ledge)
foreach(source ${sources})
  cmake_path(GET source STEM stem)
  add_test(NAME tools/${stem} COMMAND ledge_tools_tests ${catch_arguments} "[#${stem}]")
endforeach()

ledge_test_capped(tools/capped_limits ledge_tools_tests "input past a limit*,a bad file or flag*")

# A test that needs a program shows as disabled where that is not installed.
function(ledge_test_with name needs)
  add_test(NAME ${name} COMMAND ${ARGN})
  foreach(program ${needs})
    find_program(LEDGE_${program} ${program})
    if(NOT LEDGE_${program})
      set_tests_properties(${name} PROPERTIES DISABLED ON)
    endif()
  endforeach()
endfunction()

file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/scenes/*.json data/*.json)
list(TRANSFORM scenes PREPEND --instance=)
ledge_test_with(tools/schema jsonschema jsonschema ${scenes} ${PROJECT_SOURCE_DIR}/tools/scene/scene.schema.json)

function(ledge_window_test script program)
  ledge_test_with(tools/${script} "xvfb-run;xdotool" ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh $<TARGET_FILE:${program}>)
  set_tests_properties(tools/${script} PROPERTIES LABELS window RESOURCE_LOCK display)
endfunction()

if(TARGET ledge-play)
  ledge_window_test(play_level ledge)
  ledge_window_test(play_import ledge)
  ledge_window_test(play_controls ledge)
  ledge_window_test(play_example sdl_game)
endif()

include(doc_examples.cmake)
