ledge_dependency(benchmark)

add_executable(ledge_bench api.cpp areas.cpp main.cpp mechanics.cpp ratios.cpp steps.cpp tiles.cpp engines/ledge.cpp
                           scenes/classic.cpp scenes/games.cpp scenes/parts.cpp )
ledge_target(ledge_bench)
# The scenes use the tests' random numbers.
target_include_directories(ledge_bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ledge_bench PRIVATE benchmark::benchmark ledge::ledge)

find_package(box2d 3.2 QUIET CONFIG)
if(box2d_FOUND)
  target_sources(ledge_bench PRIVATE engines/box2d.cpp)
  target_compile_definitions(ledge_bench PRIVATE LEDGE_BENCH_BOX2D)
  target_link_libraries(ledge_bench PRIVATE box2d::box2d Threads::Threads)
else()
  message(STATUS "Ledge: Box2D 3.2 is not in CMAKE_PREFIX_PATH, so the benchmarks will time Ledge alone")
endif()

if(TARGET ledge::c)
  add_executable(ledge_bench_c c_calls.cpp)
  ledge_target(ledge_bench_c)
  target_link_libraries(ledge_bench_c PRIVATE benchmark::benchmark ledge::ledge ledge::c)
endif()
