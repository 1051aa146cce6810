# The settings of each of Ledge's own targets. None of them reaches a user's target.
include(CheckCXXCompilerFlag)

# These follow the game's own flags, and undo those that would make results differ between machines:
# arithmetic that is fused or reordered.
if(MSVC)
  set(ledge_exact_math /fp:precise)
else()
  set(ledge_exact_math -ffp-contract=off -fno-fast-math -fno-math-errno)
  # Where a game allows FMA, GCC 12's vectoriser fuses in spite of the above. Wider code is chosen at run time.
  check_cxx_compiler_flag("-march=x86-64 -mno-sse3" LEDGE_HAS_X86_BASELINE)
  if(LEDGE_HAS_X86_BASELINE AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    list(APPEND ledge_exact_math -march=x86-64 -mno-sse3)
  endif()
endif()

# Unless told otherwise, GCC keeps a struct of wide vectors on the stack, and copies it in halves.
set(ledge_tuning -mmove-max=512 -mstore-max=512 --param=sra-max-scalarization-size-Ospeed=4096
                 --param=dse-max-object-size=4096)
list(JOIN ledge_tuning " " ledge_tuning_text)
check_cxx_compiler_flag("${ledge_tuning_text}" LEDGE_HAS_WIDE_STRUCTS)
if(NOT LEDGE_HAS_WIDE_STRUCTS)
  set(ledge_tuning "")
endif()

function(ledge_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE ${ledge_exact_math} ${ledge_tuning})
  # Otherwise the linker may choose the game's copy of a glm function, which was built with the game's flags.
  target_compile_definitions(${target} PRIVATE GLM_FORCE_INLINE)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET default WINDOWS_EXPORT_ALL_SYMBOLS ON)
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
