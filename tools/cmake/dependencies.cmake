# Ledge's dependencies: a target that the game already has, else an installed package, else a pinned download.
include(FetchContent)

# Per package: the oldest version that works, a target that it defines, and the repository and tag to download.
set(ledge_package_glm 0.9.9 glm::glm https://github.com/g-truc/glm.git 1.0.1)
set(ledge_package_hwy 1.0.3 hwy::hwy https://github.com/google/highway.git 1.0.7)
set(ledge_package_nlohmann_json 3.11 nlohmann_json::nlohmann_json https://github.com/nlohmann/json.git v3.11.3)
set(ledge_package_CLI11 2.1 CLI11::CLI11 https://github.com/CLIUtils/CLI11.git v2.4.2)
set(ledge_package_pugixml 1.11 pugixml::pugixml https://github.com/zeux/pugixml.git v1.14)
set(ledge_package_Catch2 2.13 Catch2::Catch2 https://github.com/catchorg/Catch2.git v2.13.10)
set(ledge_package_benchmark 1.7 benchmark::benchmark https://github.com/google/benchmark.git v1.8.5)

# Downloads a package and adds it without its tests, tools and examples. Further arguments are FetchContent's.
function(ledge_download name target repository tag)
  message(STATUS "Ledge: ${name} is not installed; downloading ${tag} from ${repository}")
  # These policies make the package's options obey the variables below.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  foreach(option BUILD_SHARED_LIBS BUILD_TESTING GLM_BUILD_LIBRARY HWY_ENABLE_CONTRIB HWY_ENABLE_EXAMPLES
                 HWY_ENABLE_TESTS BENCHMARK_ENABLE_TESTING BENCHMARK_ENABLE_INSTALL BENCHMARK_ENABLE_WERROR
                 ZLIB_BUILD_EXAMPLES ZSTD_BUILD_PROGRAMS ZSTD_BUILD_SHARED ZSTD_BUILD_TESTS)
    set(${option} OFF)
  endforeach()
  # An installed Ledge needs these two beside it.
  set(GLM_BUILD_INSTALL ${LEDGE_INSTALL})
  set(HWY_ENABLE_INSTALL ${LEDGE_INSTALL})
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON ${ARGN})
  FetchContent_MakeAvailable(${name})
  if(NOT TARGET ${target} AND DEFINED ledge_built_${name})
    add_library(${target} ALIAS ${ledge_built_${name}})
  elseif(NOT TARGET ${target})
    add_library(${target} ALIAS ${name})
  endif()
  # As with an installed package, its headers raise no warnings.
  get_target_property(real ${target} ALIASED_TARGET)
  set_property(TARGET ${real} PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
               $<TARGET_PROPERTY:${real},INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()

# Makes the targets of one of the packages above available in this directory.
macro(ledge_dependency name)
  list(GET ledge_package_${name} 0 ledge_oldest)
  list(GET ledge_package_${name} 1 ledge_wanted)
  if(NOT TARGET ${ledge_wanted})
    find_package(${name} ${ledge_oldest} QUIET CONFIG)
    # A package refuses a request for an earlier major version, so ask again for each newer one that was seen.
    foreach(ledge_seen IN LISTS ${name}_CONSIDERED_VERSIONS)
      if(NOT ${name}_FOUND AND ledge_seen MATCHES "^[0-9.]+$" AND ledge_seen VERSION_GREATER ledge_oldest)
        find_package(${name} ${ledge_seen} QUIET CONFIG)
      endif()
    endforeach()
    if(NOT ${name}_FOUND)
      list(SUBLIST ledge_package_${name} 1 3 ledge_source)
      ledge_download(${name} ${ledge_source})
    endif()
  endif()
endmacro()

# Makes ZLIB::ZLIB available, and names zstd's target in `ledge_zstd`. Neither is packaged as those above are.
macro(ledge_compression_dependencies)
  set(ledge_built_zlib zlibstatic)
  set(ledge_built_zstd libzstd_static)
  if(NOT TARGET ZLIB::ZLIB)
    find_package(ZLIB QUIET)
  endif()
  if(NOT TARGET ZLIB::ZLIB)
    ledge_download(zlib ZLIB::ZLIB https://github.com/madler/zlib.git v1.3.1)
  endif()
  if(NOT TARGET zstd::libzstd_shared AND NOT TARGET zstd::libzstd_static)
    find_package(zstd QUIET CONFIG)
  endif()
  set(ledge_zstd zstd::libzstd_shared)
  if(NOT TARGET ${ledge_zstd})
    set(ledge_zstd zstd::libzstd_static)
  endif()
  if(NOT TARGET ${ledge_zstd})
    ledge_download(zstd ${ledge_zstd} https://github.com/facebook/zstd.git v1.5.6 SOURCE_SUBDIR build/cmake)
  endif()
endmacro()
