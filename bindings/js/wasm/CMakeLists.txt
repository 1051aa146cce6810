# The C API as ledge.wasm, with none of Emscripten's JavaScript. tools/web configures this with:
#   LEDGE_HEADERS   the folder of glm, Highway and nlohmann-json
#   LEDGE_EXPORTS   a file that lists the functions to keep
cmake_minimum_required(VERSION 3.21)
project(ledge_wasm CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-msimd128 -fwasm-exceptions)

foreach(target glm::glm hwy::hwy nlohmann_json::nlohmann_json)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${LEDGE_HEADERS})
endforeach()
find_package(Threads REQUIRED)
set(LEDGE_SCENE ON)
add_subdirectory(${root} ledge)
set_target_properties(ledge_engine ledge_mechanics ledge_scene PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# The importer is left out, for its size. The linker drops the calls that would need it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/bindings/c/src/*.cpp)
add_library(ledge_c STATIC ${sources})
target_include_directories(ledge_c PRIVATE ${root}/bindings/c/include ${root}/bindings/c/src ${root}/tools/import/include)
target_link_libraries(ledge_c PRIVATE ledge::scene)
target_compile_definitions(ledge_c PRIVATE GLM_FORCE_INLINE)
target_compile_options(ledge_c PRIVATE -ffp-contract=off -fno-strict-aliasing)

# Every visitor downloads this code. So only the loops of a crowd's step are built for speed, the rest of a step and of
# a ray for a balance, and all else for size.
set(for_speed "/engine/src/(base|broadphase|constraint|contacts|joints|narrowphase|pairs|placing|solver)/")
set(for_balance "/engine/src/(continuous|exact|islands|model|surface)/|/(step|ray|distance|impact|math|search|casts)\\.cpp$")
get_target_property(quick ledge_engine SOURCES)
set(rest ${quick})
list(FILTER quick INCLUDE REGEX ${for_speed})
list(FILTER rest EXCLUDE REGEX ${for_speed})
set_target_properties(ledge_engine PROPERTIES SOURCES "${quick}")
# A target of its own, because one precompiled header cannot serve both speed and size.
add_library(ledge_rest STATIC ${rest})
foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES LINK_LIBRARIES)
  get_target_property(value ledge_engine ${property})
  set_target_properties(ledge_rest PROPERTIES ${property} "${value}")
endforeach()
foreach(target ledge_rest ledge_mechanics ledge_scene ledge_c)
  target_compile_options(${target} PRIVATE -Oz)
endforeach()
list(FILTER rest INCLUDE REGEX ${for_balance})
set_source_files_properties(${rest} PROPERTIES COMPILE_OPTIONS -Os)

set(common <algorithm> <atomic> <chrono> <cmath> <ranges> <ledge/engine.hpp>)
target_precompile_headers(ledge_engine PRIVATE ${common} ${root}/engine/src/model/model.hpp)
target_precompile_headers(ledge_rest PRIVATE ${common} ${root}/engine/src/model/model.hpp)
target_precompile_headers(ledge_mechanics PRIVATE ${common})
target_precompile_headers(ledge_scene PRIVATE ${common} <ledge/scene.hpp>)

add_executable(ledge digits.cpp)
target_compile_features(ledge PRIVATE cxx_std_20)
set_target_properties(ledge PROPERTIES SUFFIX .wasm LINK_DEPENDS ${LEDGE_EXPORTS})
# Of a function that several libraries instantiate, the linker keeps the first copy.
target_link_libraries(ledge PRIVATE -Wl,--whole-archive ledge_engine ledge_rest -Wl,--no-whole-archive ledge_c)
# Above -O1, Emscripten needs a newer Binaryen than conda-forge gives it, so tools/web runs that itself.
target_link_options(ledge PRIVATE -O1 -msimd128 -fwasm-exceptions --no-entry -sEXPORTED_FUNCTIONS=@${LEDGE_EXPORTS}
                    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=1MB -sALLOW_TABLE_GROWTH -sFILESYSTEM=0
                    --profiling-funcs -Wl,--wrap=_ZNSt3__220__d2fixed_buffered_nEPcS0_dj)
