# For the cross builds of `check`. The dependencies come from the headers in LEDGE_HEADERS, which is all that
# ledge_pinned needs.
foreach(target glm::glm hwy::hwy nlohmann_json::nlohmann_json Catch2::Catch2)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${LEDGE_HEADERS})
endforeach()

# This saves much of the time. The native builds do without it, and so find missing includes.
function(ledge_precompile)
  foreach(target ledge_engine ledge_mechanics)
    target_precompile_headers(${target} PRIVATE <algorithm> <atomic> <chrono> <cmath> <ranges> <ledge/engine.hpp>)
  endforeach()
endfunction()
cmake_language(DEFER CALL ledge_precompile)
