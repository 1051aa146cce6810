#include "character/version_1.hpp"

namespace ledge::character::version_1 {
namespace {

Vec2 vector(Pair pair) { return {pair[0], pair[1]}; }
BodyId body(Handle id) { return {id[0], id[1]}; }
ShapeId shape(Handle id) { return {id[0], id[1]}; }
Wall wall(const std::array<Pair, 2>& old) { return {vector(old[0]), vector(old[1])}; }

}  // namespace

character::Walker upgrade(const Walker& old) {
  return {.id = body(old.id),
          .shape = shape(old.shape),
          .tuning = {.speed = old.speed,
                     .acceleration_time = old.acceleration_time,
                     .air_control = old.air_control,
                     .max_slope = old.max_slope,
                     .step_height = old.step_height,
                     .jump_height = old.jump_height,
                     .jump_cut = old.jump_cut,
                     .coyote_time = old.coyote_time,
                     .jump_buffer = old.jump_buffer,
                     .max_fall_speed = old.max_fall_speed,
                     .wall_slide_speed = old.wall_slide_speed,
                     .air_jumps = old.air_jumps,
                     .wall_jump = old.wall_jump,
                     .has_up = old.has_up,
                     .up = vector(old.given_up),
                     .right = vector(old.given_right),
                     .steepest = {old.steepest[0], old.steepest[1]},
                     .corner_slip = 0,
                     .ledge_nudge = 0,
                     .wall_jump_reach = 0,
                     .platform_memory = 0,
                     .climb_speed = old.speed / 2,
                     .swim_speed = old.speed / 2,
                     .max_push_force = unlimited,
                     .pushes_characters = 1},
          .up = vector(old.up),
          .right = vector(old.right),
          .upright = old.upright,
          .was_locked = old.was_locked,
          .input = {old.input, 0},
          .jumping = {.since_press = old.since_press,
                      .since_ground = old.since_ground,
                      .since_wall = old.since_wall,
                      .air_jumps_used = old.air_jumps_used,
                      .released = old.released,
                      .rising = old.rising},
          .carried = vector(old.carried),
          .own_speed = old.own_speed,
          .ground = {.body = body(old.ground_body),
                     .shape = shape(old.ground_shape),
                     .image = body(old.ground_image),
                     .normal = vector(old.ground_normal),
                     .point = vector(old.ground_point),
                     .velocity = vector(old.ground_velocity),
                     .belt = old.ground_belt,
                     .edge = vector(old.ground_edge),
                     .contacts = old.ground_contacts},
          .walls = {wall(old.walls[0]), wall(old.walls[1])},
          .ceiling = {.normal = old.ceiling ? -vector(old.up) : Vec2{0, 0}},
          .last_wall = wall(old.walls[2]),
          .air_time = old.since_ground,
          .step_wait = old.step_wait,
          .jumped = old.jumped,
          .landed = old.landed};
}

}  // namespace ledge::character::version_1
