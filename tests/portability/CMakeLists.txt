add_executable(ledge_pinned pinned.cpp)
ledge_target(ledge_pinned)
target_link_libraries(ledge_pinned PRIVATE ledge_playground)
target_compile_definitions(ledge_pinned PRIVATE LEDGE_PINNED_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
add_test(NAME portability/pinned COMMAND ledge_pinned)

if(NOT EMSCRIPTEN)
  add_library(ledge_plugin SHARED plugin.cpp)
  add_executable(ledge_plugin_host plugin_host.cpp)
  foreach(target ledge_plugin ledge_plugin_host)
    ledge_target(${target})
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
    target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/GR-,-fno-rtti>)
    target_link_libraries(${target} PRIVATE ledge::engine)
  endforeach()
  target_link_libraries(ledge_plugin_host PRIVATE ledge_plugin)
  add_test(NAME portability/plugin COMMAND ledge_plugin_host)
endif()

if(UNIX AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT LEDGE_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  set(includes $<TARGET_PROPERTY:ledge_engine,INTERFACE_INCLUDE_DIRECTORIES>)
  add_test(NAME portability/settings COMMAND_EXPAND_LISTS
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/settings $<TARGET_FILE:ledge_engine> ${CMAKE_CXX_COMPILER}
                   "-I$<JOIN:$<FILTER:${includes},EXCLUDE,^(/usr/include)?$>,;-I>")
endif()

# tools/test installs it.
find_package(TBB QUIET CONFIG)
if(TBB_FOUND)
  add_executable(ledge_tbb_tests tbb_test.cpp)
  ledge_target(ledge_tbb_tests)
  target_link_libraries(ledge_tbb_tests PRIVATE ledge_test_main TBB::tbb)
  add_test(NAME portability/tbb COMMAND ledge_tbb_tests)
  set_tests_properties(portability/tbb PROPERTIES TIMEOUT 300)  # The fault that it looks for is a hang.
endif()
