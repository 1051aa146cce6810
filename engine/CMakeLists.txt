file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(ledge_engine ${sources})
add_library(ledge::engine ALIAS ledge_engine)
ledge_target(ledge_engine)
target_include_directories(ledge_engine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                        PRIVATE src ${PROJECT_BINARY_DIR}/include)
target_link_libraries(ledge_engine PUBLIC glm::glm PRIVATE hwy::hwy Threads::Threads)
ledge_record_macros(ledge_engine)
