// How a world says no, and the limits past which it does.
#pragma once

#include <ledge/config.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace ledge {

/// Why a call was refused.
enum class ErrorKind : std::uint8_t {
  bad_value,     ///< An argument is not finite, out of range or degenerate.
  bad_id,        ///< An id is null, stale or from another world.
  wrong_moment,  ///< The world cannot change in this hook.
  over_limit,    ///< The call would pass one of `ledge::limits`.
  blown_up,      ///< Not a call: a body left the limits during a step and was disabled.
};

/// A refused call, which had no effect. The texts last until the handler returns.
struct Error {
  ErrorKind kind = ErrorKind::bad_value;
  std::string_view call{};   ///< Such as "Body::set_velocity".
  std::string_view cause{};  ///< Such as "velocity is not finite".
};

/// Receives every error of one world, on the thread that made the call.
using ErrorHandler = std::function<void(const Error&)>;

/// The outcome of reading outside data. True on success.
struct [[nodiscard]] Status {
  std::string error{};  ///< The cause of the failure, or empty.

  explicit operator bool() const { return error.empty(); }
};

/// Lengths and speeds are in metres, and scale with `WorldDef::units_per_meter`.
namespace limits {
inline constexpr std::uint32_t bodies = 4'000'000;   ///< Per world.
inline constexpr std::uint32_t pieces = 8'000'000;   ///< Convex pieces of all shapes, per world.
inline constexpr std::uint32_t joints = 4'000'000;   ///< Per world.
inline constexpr std::uint32_t modules = 15;         ///< Per world.
inline constexpr std::uint32_t threads = 64;         ///< Per world.
inline constexpr std::uint32_t points = 1'000'000;   ///< Per chain or outline.
inline constexpr std::uint32_t tiles = 64'000'000;   ///< Cells per tile map.
inline constexpr std::uint32_t tile_kinds = 65'535;  ///< Per tile map.
inline constexpr float coordinate = 1e6f;            ///< Of any position, and the largest size.
inline constexpr float size = 1e-3f;                 ///< The smallest radius, side or length.
inline constexpr float speed = 2e4f;                 ///< Metres per second. The step clamps to it.
inline constexpr float spin = 1e6f;                  ///< Radians per second.
inline constexpr float time_step = 1;                ///< Seconds.
inline constexpr float magnitude = 1e18f;            ///< Of any other number: a mass, force, density...
}  // namespace limits

}  // namespace ledge
