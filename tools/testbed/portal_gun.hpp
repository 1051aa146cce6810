// Placing a portal's mouth where a shot lands.
#pragma once

#include <ledge/ledge.hpp>

namespace ledge::testbed {

/// Puts one mouth on the first fixed surface along a ray, moved sideways as little as it takes to lie flat
/// and clear of the other mouth. Returns false, and changes nothing, where there is no room.
bool shoot_portal(World& world, PortalId portal, PortalEnd end, const Ray& shot);

}  // namespace ledge::testbed
