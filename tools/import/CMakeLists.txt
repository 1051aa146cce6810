ledge_dependency(nlohmann_json)
ledge_dependency(pugixml)
ledge_compression_dependencies()

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(ledge_import ${sources})
add_library(ledge::import ALIAS ledge_import)
ledge_target(ledge_import)
target_include_directories(ledge_import PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(
  ledge_import
  PUBLIC ledge::scene
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:pugixml::pugixml>
          $<BUILD_INTERFACE:ZLIB::ZLIB> $<BUILD_INTERFACE:${ledge_zstd}>)
if(NOT BUILD_SHARED_LIBS)
  foreach(library pugixml::pugixml ZLIB::ZLIB ${ledge_zstd})
    target_link_libraries(ledge_import INTERFACE $<INSTALL_INTERFACE:$<LINK_ONLY:$<1:${library}>>>)
  endforeach()
endif()
# It throws within itself, also in a game that is built without exceptions.
target_compile_options(ledge_import PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)
