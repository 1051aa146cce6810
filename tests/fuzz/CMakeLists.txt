option(LEDGE_FUZZ "Link the fuzz targets with libFuzzer; tests/fuzz/run does this" OFF)

add_library(ledge_playground STATIC playground.cpp)
ledge_target(ledge_playground)
target_link_libraries(ledge_playground PUBLIC ledge_test_support ledge::ledge)

# Without libFuzzer, a target replays the files that it is given.
function(ledge_fuzz_target name)
  set(target ledge_fuzz_${name})
  add_executable(${target} ${name}.cpp)
  ledge_target(${target})
  target_link_libraries(${target} PRIVATE ledge_playground ${ARGN})
  if(LEDGE_FUZZ)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${target} PRIVATE replay.cpp)
  endif()
  file(GLOB corpus CONFIGURE_DEPENDS corpus/${name}/*)
  add_test(NAME fuzz/${name} COMMAND ${target} ${corpus})
endfunction()

ledge_fuzz_target(calls)
ledge_fuzz_target(outline)
ledge_fuzz_target(saved_world)
target_include_directories(ledge_fuzz_saved_world PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)  # For the checksum.
if(TARGET ledge::scene)
  ledge_fuzz_target(scene_file ledge::scene)
endif()

add_executable(ledge_reload reload.cpp)
ledge_target(ledge_reload)
target_link_libraries(ledge_reload PRIVATE ledge_playground)
target_include_directories(ledge_reload PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
add_test(NAME fuzz/reload COMMAND ledge_reload)

add_executable(ledge_soak soak.cpp)
ledge_target(ledge_soak)
target_link_libraries(ledge_soak PRIVATE ledge_playground)
add_test(NAME fuzz/soak COMMAND ledge_soak 20000)
