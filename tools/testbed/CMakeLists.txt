find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(testbed_libraries QUIET IMPORTED_TARGET sdl2>=2.0.18 imgui>=1.86)
endif()
if(NOT testbed_libraries_FOUND)
  message(NOTICE "Ledge: SDL2 or Dear ImGui is not installed, so `ledge play` is not built")
  return()
endif()

find_file(LEDGE_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF
          DOC "The testbed's font")
file(RELATIVE_PATH scenes ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/ledge/scenes)

add_executable(ledge-play canvas.cpp controls.cpp main.cpp painter.cpp panel.cpp portal_gun.cpp session.cpp window.cpp)
ledge_target(ledge-play)
target_compile_definitions(ledge-play PRIVATE LEDGE_FONT="${LEDGE_FONT}" LEDGE_SCENES="${scenes}" SDL_MAIN_HANDLED)
target_link_libraries(ledge-play PRIVATE ledge_tools_common CLI11::CLI11 PkgConfig::testbed_libraries)
add_dependencies(ledge_programs ledge-play)

# The scenes lie beside the program in the build folder as they do in an install.
if(PROJECT_IS_TOP_LEVEL)
  cmake_path(SET link NORMALIZE ${PROJECT_BINARY_DIR}/bin/${scenes})
  cmake_path(GET link PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tools/scenes ${link} SYMBOLIC COPY_ON_ERROR)
endif()
