# Builds everything with the sanitizers in LEDGE_SANITIZE. Any finding ends the program.
add_compile_options(-O2 -g1 -fsanitize=${LEDGE_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=${LEDGE_SANITIZE})

# These checks take the address of every lane value, which makes one kernel take minutes to compile.
# A null pointer still crashes, and the address sanitizer still sees an access out of bounds.
add_compile_options(-fno-sanitize=alignment,null,object-size,pointer-overflow,vptr -fno-sanitize-address-use-after-scope)

# With sanitizers GCC reports overflows that cannot happen. The plain build is the one that judges warnings.
set(LEDGE_WERROR OFF)

# One wide kernel and the portable one are enough to check their shared source.
add_compile_definitions("HWY_BROKEN_TARGETS=(HWY_SSE4|HWY_AVX3)")
