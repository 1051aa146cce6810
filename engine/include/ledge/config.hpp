// Makes way for other libraries' macros, and refuses the settings under which a game and Ledge would not agree.
#pragma once

#include <limits>

#if defined(min) || defined(max)
#error "Ledge and glm cannot be read with the macros min and max. Define NOMINMAX before including <windows.h>."
#endif

#include <glm/vec2.hpp>

// Xlib defines two of Ledge's names as macros. Ordinary names serve its users as well.
#ifdef Status
#undef Status
using Status = int;
#endif
#ifdef Convex
#undef Convex
inline constexpr int Convex = 2;
#endif

#if (defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__) &&  \
     __ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__ < 140000) || \
    (defined(__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__) && \
     __ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__ < 170000)
#error "Ledge needs std::pmr, which came with macOS 14 and iOS 17. Raise the deployment target."
#endif

// The macros below change types that pass between a game and Ledge, so both need them or neither.
// Ledge's build defines LEDGE_BUILT_WITH_<macro> for each that it is given.

// Swizzles as members change the registers that a vector is passed in, except on Windows for x86-64.
#if GLM_CONFIG_SWIZZLE == GLM_SWIZZLE_OPERATOR && !(defined(_WIN32) && (defined(_M_X64) || defined(__x86_64__))) && \
    !(defined(LEDGE_BUILT_WITH_GLM_FORCE_SWIZZLE) && defined(LEDGE_BUILT_WITH_GLM_FORCE_INTRINSICS))
#error \
    "GLM_FORCE_SWIZZLE with GLM_FORCE_INTRINSICS changes how vectors are passed. Drop one, or put both in CMAKE_CXX_FLAGS for Ledge too."
#endif

#if defined(GLM_FORCE_SIZE_T_LENGTH) && !defined(LEDGE_BUILT_WITH_GLM_FORCE_SIZE_T_LENGTH)
#error "GLM_FORCE_SIZE_T_LENGTH changes the type of vectors. Drop it, or put it in CMAKE_CXX_FLAGS for Ledge too."
#endif

#if defined(_GLIBCXX_DEBUG) && !defined(LEDGE_BUILT_WITH__GLIBCXX_DEBUG)
#error "_GLIBCXX_DEBUG changes the layout of containers. Drop it, or put it in CMAKE_CXX_FLAGS for Ledge too."
#endif

namespace ledge::detail {
struct Padded {
  char first;
  void* second;
};
static_assert(alignof(Padded) == alignof(void*),
              "Ledge's structs cannot be packed: end #pragma pack before including it");
}  // namespace ledge::detail

// A copy constructor of glm's own makes vectors pass by address.
#if GLM_CONFIG_DEFAULTED_FUNCTIONS == GLM_DISABLE
#error "GLM_FORCE_CTOR_INIT before glm 1.0, or GLM_FORCE_CXX98, changes how vectors are passed. Drop it."
#endif
