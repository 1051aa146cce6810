# ledge::c, one library that holds all of Ledge and exports only the names of <ledge/ledge.h>.
set(sources src/bulk.cpp src/host.cpp src/modules.cpp src/world.cpp src/generated/calls.cpp)
add_library(ledge_c SHARED ${sources})
add_library(ledge::c ALIAS ledge_c)
ledge_target(ledge_c)
# Its users need no C++.
set_target_properties(ledge_c PROPERTIES INTERFACE_COMPILE_FEATURES "" CXX_VISIBILITY_PRESET hidden
                                         VISIBILITY_INLINES_HIDDEN ON WINDOWS_EXPORT_ALL_SYMBOLS OFF
                                         DEFINE_SYMBOL LEDGE_C_BUILD)
target_include_directories(ledge_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(ledge_c PRIVATE $<BUILD_INTERFACE:ledge::import>)

# It catches exceptions whatever the game's flags, and reads each plain C struct in place as its C++ twin.
if(MSVC)
  target_compile_options(ledge_c PRIVATE /EHsc /GR /bigobj)
else()
  target_compile_options(ledge_c PRIVATE -fexceptions -frtti -fno-strict-aliasing $<$<BOOL:${MINGW}>:-Wa,-mbig-obj>)
endif()

if(APPLE)
  target_link_options(ledge_c PRIVATE LINKER:-exported_symbol,_ledge_*)
elseif(UNIX AND NOT EMSCRIPTEN)
  target_link_options(ledge_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                      LINKER:--as-needed LINKER:--gc-sections)
endif()
# With BUILD_SHARED_LIBS it uses Ledge's other libraries, and so must share their runtime.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT BUILD_SHARED_LIBS AND NOT LEDGE_SANITIZE)
  target_link_options(ledge_c PRIVATE -static-libstdc++ -static-libgcc $<$<BOOL:${MINGW}>:-static>)
endif()

# The importer's libraries go inside too, where the system has them as archives. These come first on the linker's line,
# so the shared ones go unused.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT BUILD_SHARED_LIBS)
  ledge_dependency(pugixml)
  ledge_compression_dependencies()
  target_link_libraries(ledge_c PRIVATE $<BUILD_INTERFACE:$<TARGET_NAME_IF_EXISTS:pugixml::static>>
                                        $<BUILD_INTERFACE:$<TARGET_NAME_IF_EXISTS:zstd::libzstd_static>>)
  string(REGEX REPLACE "\\.so$" ".a" zlib_archive "${ZLIB_LIBRARIES}")
  if(EXISTS "${zlib_archive}")
    target_link_libraries(ledge_c PRIVATE $<BUILD_INTERFACE:${zlib_archive}>)
  endif()
endif()

if(TARGET ledge_programs)  # Building that is enough for an install.
  add_dependencies(ledge_programs ledge_c)
endif()
