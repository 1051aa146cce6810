ledge_dependency(Catch2)
ledge_dependency(nlohmann_json)

# These arguments tag each test with its file, and fail a run that matches no test, as Catch2 3 does unasked.
set(catch_version 3)
set(catch_arguments --filenames-as-tags)
get_target_property(catch_type Catch2::Catch2 TYPE)
if(catch_type STREQUAL INTERFACE_LIBRARY)
  set(catch_version 2)
  list(APPEND catch_arguments --warn NoTests)
endif()

# The parts of the tests that need no Catch2, and are worth optimising.
add_library(ledge_test_support STATIC support/churn.cpp support/ledger.cpp support/oracle.cpp)
ledge_target(ledge_test_support)
target_include_directories(ledge_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ledge_test_support PUBLIC ledge::engine)

# Tests spend their time in the library, so optimising them would only slow the build.
add_compile_options(-O0)

add_library(ledge_test_main STATIC support/main.cpp)
ledge_target(ledge_test_main)
target_compile_definitions(ledge_test_main PUBLIC LEDGE_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
                                                  LEDGE_CATCH_VERSION=${catch_version})
target_link_libraries(ledge_test_main PUBLIC Catch2::Catch2 ledge_test_support Threads::Threads)

# Builds every source under `folder` into ledge_<folder>_tests, linked to the libraries that follow.
# Each source is one CTest test.
function(ledge_test_folder folder)
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${folder}/*.cpp)
  set(target ledge_${folder}_tests)
  add_executable(${target} ${sources})
  ledge_target(${target})
  target_link_libraries(${target} PRIVATE ledge_test_main ${ARGN})
  target_precompile_headers(${target} PRIVATE support/fixture.hpp)
  foreach(source ${sources})
    cmake_path(GET source STEM stem)
    cmake_path(REMOVE_EXTENSION source)
    add_test(NAME ${source} COMMAND ${target} ${catch_arguments} "[#${stem}]~[.]")
  endforeach()
endfunction()

ledge_test_folder(engine nlohmann_json::nlohmann_json)
ledge_test_folder(mechanics ledge::ledge)

# Runs some tests again with 2 GB of address space and 30 s of processor time. Sanitizers need more than that.
function(ledge_test_capped name target filter)
  if(UNIX AND NOT LEDGE_SANITIZE)
    add_test(NAME ${name} COMMAND sh -c "ulimit -v 2000000 && ulimit -t 30 && exec \"$0\" \"$@\"" $<TARGET_FILE:${target}>
                                  ${catch_arguments} ${filter})
  endif()
endfunction()

ledge_test_capped(engine/capped_limits ledge_engine_tests "[#limits_test]")
if(TARGET ledge::import)
  ledge_test_folder(import ledge::import)
  ledge_test_capped(import/capped_limits ledge_import_tests "*past a limit*")
endif()

add_subdirectory(tools)
add_subdirectory(summit)
add_subdirectory(fuzz)
add_subdirectory(portability)
if(TARGET ledge::c)
  add_subdirectory(c)
endif()
