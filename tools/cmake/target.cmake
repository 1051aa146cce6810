# The settings of each of Ledge's own targets. None of them reaches a user's target.
include(CheckCXXSourceCompiles)

# Appends flags to a list if the compiler takes them together without a word.
function(ledge_add_if_accepted list)
  list(JOIN ARGN " " CMAKE_REQUIRED_FLAGS)
  string(MAKE_C_IDENTIFIER "LEDGE_HAS${CMAKE_REQUIRED_FLAGS}" accepted)
  check_cxx_source_compiles("int main() {}" ${accepted} FAIL_REGEX "warning[: ]" FAIL_REGEX "deprecated")
  if(${accepted})
    set(${list} ${${list}} ${ARGN} PARENT_SCOPE)
  endif()
endfunction()

# These follow the game's own flags, and undo those that would make results differ between machines:
# arithmetic that is fused or reordered.
if(MSVC)
  # To clang-cl, "precise" still allows fusing.
  set(ledge_exact_math /fp:precise $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
else()
  set(ledge_exact_math -ffp-contract=off -fno-fast-math -fno-math-errno)
  # Where a game allows FMA, GCC 12's vectoriser fuses in spite of the above. Wider code is chosen at run time.
  # The x87 unit, which 32-bit x86 uses by default, keeps excess precision.
  if(NOT EMSCRIPTEN)
    ledge_add_if_accepted(ledge_exact_math -march=x86-64 -mno-sse3 -mfpmath=sse)
  endif()
endif()

# Unless told otherwise, GCC keeps a struct of wide vectors on the stack, and copies it in halves.
set(ledge_tuning "")
ledge_add_if_accepted(ledge_tuning -mmove-max=512)
ledge_add_if_accepted(ledge_tuning -mstore-max=512)
ledge_add_if_accepted(ledge_tuning --param=sra-max-scalarization-size-Ospeed=4096 --param=dse-max-object-size=4096)
# The libraries can be linked into a shared one, and this keeps that from costing them their inlining.
ledge_add_if_accepted(ledge_tuning -fno-semantic-interposition)
if(MINGW)
  # GCC cannot align Windows's stack for wide vectors, but spills them as if it had.
  ledge_add_if_accepted(ledge_tuning -Wa,-muse-unaligned-vector-move)
endif()

# Tells `target` and its users which of the macros that <ledge/config.hpp> asks about Ledge is being built with.
function(ledge_record_macros target)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}")
  get_directory_property(options COMPILE_OPTIONS)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  get_target_property(from_glm glm::glm INTERFACE_COMPILE_DEFINITIONS)
  foreach(setting IN LISTS flags options definitions from_glm)
    # A setting may be inside a generator expression, which is kept.
    if(setting MATCHES "^(.*[:,])?([-/]D)?(GLM_FORCE_SWIZZLE|GLM_FORCE_INTRINSICS|GLM_FORCE_SIZE_T_LENGTH|_GLIBCXX_DEBUG)(=1?)?(>*)$")
      set(pair ${CMAKE_MATCH_3} LEDGE_BUILT_WITH_${CMAKE_MATCH_3})
      foreach(macro IN LISTS pair)
        target_compile_definitions(${target} PUBLIC "${CMAKE_MATCH_1}${macro}${CMAKE_MATCH_5}")
      endforeach()
    endif()
  endforeach()
endfunction()

function(ledge_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE ${ledge_exact_math} ${ledge_tuning})
  # Otherwise the linker may choose the game's copy of a glm function, which was built with the game's flags.
  target_compile_definitions(${target} PRIVATE GLM_FORCE_INLINE)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET default WINDOWS_EXPORT_ALL_SYMBOLS ON)
  if(target MATCHES "^ledge_(engine|mechanics|scene|import)$")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  if(NOT PROJECT_IS_TOP_LEVEL)
    # A game's own warnings are about its own code.
    target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/W0,-w>)
    get_target_property(type ${target} TYPE)
    if(type MATCHES LIBRARY)
      set_property(TARGET ${target} PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
                   $<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>)
    endif()
  elseif(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${LEDGE_WERROR}>:-Werror>)
  endif()
endfunction()
