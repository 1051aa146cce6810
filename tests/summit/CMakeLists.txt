if(NOT TARGET summit_rules)
  return()
endif()

add_executable(ledge_summit_keys keys.cpp)
add_executable(ledge_bot bot.cpp)
foreach(target ledge_summit_keys ledge_bot)
  ledge_target(${target})
  target_link_libraries(${target} PRIVATE summit_rules ledge_test_support)
endforeach()

add_test(NAME summit/keys COMMAND ledge_summit_keys)
add_test(NAME summit/bot COMMAND ledge_bot 20000)
# This is how a world without a handler prints an error.
set_tests_properties(summit/keys summit/bot PROPERTIES FAIL_REGULAR_EXPRESSION "ledge: ")
