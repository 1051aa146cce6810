enable_language(C)
set(bindings ${PROJECT_SOURCE_DIR}/bindings/c)

add_executable(ledge_c_tests api_test.cpp)
ledge_target(ledge_c_tests)
target_link_libraries(ledge_c_tests PRIVATE ledge_test_main ledge::c)
add_test(NAME c/api_test COMMAND ledge_c_tests)

# The C++ API on top of the C one. Its users get Ledge's headers, and none of its C++ libraries.
add_library(ledge_through_c STATIC through_c.cpp generated/through_c.cpp $<TARGET_OBJECTS:ledge_test_support>
                                   $<TARGET_OBJECTS:ledge_playground>)
ledge_target(ledge_through_c)
target_compile_options(ledge_through_c PRIVATE -fno-strict-aliasing)
target_include_directories(ledge_through_c PUBLIC .. $<TARGET_PROPERTY:ledge_c,INCLUDE_DIRECTORIES>)
target_compile_definitions(ledge_through_c PUBLIC $<TARGET_PROPERTY:ledge_test_main,INTERFACE_COMPILE_DEFINITIONS>)
target_link_libraries(ledge_through_c PUBLIC ledge::c glm::glm Threads::Threads)

function(ledge_program_through_c name)
  add_executable(${name} ${ARGN})
  ledge_target(${name})
  target_link_libraries(${name} PRIVATE ledge_through_c)
endfunction()

if(NOT BUILD_SHARED_LIBS)  # Or the real C++ API would be loaded beside this one.
  ledge_program_through_c(ledge_c_refusals ../engine/world/refusals_test.cpp $<TARGET_OBJECTS:ledge_test_main>)
  target_link_libraries(ledge_c_refusals PRIVATE Catch2::Catch2)
  add_test(NAME c/refusals COMMAND ledge_c_refusals)

  ledge_program_through_c(ledge_c_pinned $<TARGET_OBJECTS:ledge_pinned>)
  add_test(NAME c/pinned COMMAND ledge_c_pinned)

  ledge_program_through_c(ledge_fuzz_calls_through_c $<TARGET_OBJECTS:ledge_fuzz_calls>)
  target_link_options(ledge_fuzz_calls_through_c PRIVATE $<$<BOOL:${LEDGE_FUZZ}>:-fsanitize=fuzzer>)
  file(GLOB corpus CONFIGURE_DEPENDS ../fuzz/corpus/calls/*)
  add_test(NAME c/fuzz_calls COMMAND ledge_fuzz_calls_through_c ${corpus})
endif()

add_executable(ledge_elevator_c ${bindings}/examples/elevator.c)
set_target_properties(ledge_elevator_c PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
target_link_libraries(ledge_elevator_c PRIVATE ledge::c)
add_test(NAME c/elevator COMMAND ledge_elevator_c)

add_executable(ledge_elevator elevator.cpp)
ledge_target(ledge_elevator)
target_link_libraries(ledge_elevator PRIVATE ledge::ledge)

# Python cannot load a library that was built with sanitizers.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT LEDGE_SANITIZE AND NOT BUILD_SHARED_LIBS)
  set(library $<TARGET_FILE:ledge_c> ${bindings}/ledge.json)
  foreach(script nulls python_habits)
    add_test(NAME c/${script} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py ${library})
    set_tests_properties(c/${script} PROPERTIES ENVIRONMENT PYTHONPATH=${bindings}/examples)
  endforeach()
  # With Debian's Python, because that is the one that has its package of the validator.
  if(LEDGE_jsonschema AND EXISTS /usr/bin/python3)
    add_test(NAME tools/schema_agrees
             COMMAND /usr/bin/python3 -B ${PROJECT_SOURCE_DIR}/tests/tools/schema_agrees.py ${library}
                     ${PROJECT_SOURCE_DIR}/tools/scene/scene.schema.json
                     ${PROJECT_SOURCE_DIR}/tests/tools/data/every_key.json)
    set_tests_properties(tools/schema_agrees PROPERTIES ENVIRONMENT PYTHONPATH=${bindings}/examples)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    add_test(NAME c/library COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_library ${library} ${bindings}/examples
                                    $<TARGET_FILE:ledge_elevator> $<TARGET_FILE:ledge_elevator_c>)
  endif()
endif()

# Each `c` block of the manual is a program.
set(page ${PROJECT_SOURCE_DIR}/docs/c.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} rest)
set(number 0)
while(rest MATCHES "```c\n([^`]*)```(.*)")
  set(rest "${CMAKE_MATCH_2}")
  math(EXPR number "${number} + 1")
  file(CONFIGURE OUTPUT example_${number}.c CONTENT "@CMAKE_MATCH_1@" @ONLY)
  add_executable(example_c_${number} ${CMAKE_CURRENT_BINARY_DIR}/example_${number}.c)
  target_link_libraries(example_c_${number} PRIVATE ledge::c)
  add_test(NAME docs/c:${number} COMMAND example_c_${number})
  set_tests_properties(docs/c:${number} PROPERTIES FAIL_REGULAR_EXPRESSION "ledge: ")
endwhile()
