ledge_dependency(nlohmann_json)

add_library(ledge_scene src/addresses.cpp src/areas.cpp src/bodies.cpp src/character.cpp src/document.cpp src/joints.cpp src/mechanics.cpp
                        src/property.cpp src/scene.cpp src/script.cpp src/settings.cpp src/shapes.cpp src/site.cpp src/tiles.cpp src/value.cpp
                        src/keys.cpp src/writer.cpp)
add_library(ledge::scene ALIAS ledge_scene)
ledge_target(ledge_scene)
target_include_directories(ledge_scene PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(ledge_scene PUBLIC ledge::ledge PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# It throws within itself, also in a game that is built without exceptions.
target_compile_options(ledge_scene PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)
