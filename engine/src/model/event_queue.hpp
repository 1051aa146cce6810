// Where events wait to be read.
#pragma once

#include <ledge/events.hpp>

#include <tuple>

#include "base/array.hpp"

namespace ledge {

struct EventLists {
  Memory* memory;
  Array<ContactBegin> contact_begin{memory};
  Array<ContactEnd> contact_end{memory};
  Array<ContactHit> contact_hit{memory};
  Array<ContactImpulse> contact_impulse{memory};
  Array<SensorEvent> sensor_begin{memory};
  Array<SensorEvent> sensor_end{memory};
  Array<JointBreak> joint_break{memory};
  Array<BodyId> blown_up{memory};

  auto fields() {
    return std::tie(contact_begin, contact_end, contact_hit, contact_impulse, sensor_begin, sensor_end, joint_break,
                    blown_up);
  }
};

// New events never join those that the game is reading, so it may change the world as it reads.
struct EventQueue {
  Memory* memory;
  EventLists pending{memory};
  EventLists published{memory};

  void publish() {
    std::swap(pending, published);
    std::apply([](auto&... lists) { (lists.clear_and_trim(lists.size()), ...); }, pending.fields());
  }

  auto fields() { return std::tie(pending, published); }
};

}  // namespace ledge
