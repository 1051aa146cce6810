# For cross builds: takes the dependencies from the headers in LEDGE_HEADERS, which is all that ledge_pinned needs.
foreach(target glm::glm hwy::hwy nlohmann_json::nlohmann_json Catch2::Catch2)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${LEDGE_HEADERS})
endforeach()
