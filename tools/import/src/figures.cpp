// The geometry keys of what was drawn.
#include <algorithm>
#include <glm/geometric.hpp>
#include <numbers>

#include "draft.hpp"

namespace ledge::importer {
namespace {

constexpr int ellipse_corners = 32;  // Its sides then stray by half a percent of its radius.
// Of a side's length: so much skew or difference in length is only rounding.
constexpr double roundoff = 1e-5;

Json points_of(const Affine& place, const std::vector<Point>& points) {
  Json list = Json::array();
  for (const Point point : points) list.push_back(rounded(place * point));
  return list;
}

Json ellipse_of(const Affine& place) {
  std::vector<Point> corners;
  corners.reserve(ellipse_corners);
  for (int i = 0; i < ellipse_corners; ++i) {
    corners.push_back(Affine::turn({0.5, 0.5}, 2 * std::numbers::pi * i / ellipse_corners) * Point{0.5, 0});
  }
  return {{"polygon", points_of(place, corners)}};
}

Json box_of(const Affine& place, Point size) {
  if (place.x.y == 0 || place.x.x == 0) {
    return {{"box", rounded(glm::abs(place.x) + glm::abs(place.y))}, {"center", rounded(place * Point{0.5, 0.5})}};
  }
  return {{"box", rounded(size)}, {"center", rounded(place * Point{0.5, 0.5})}, {"angle", angle_of(Vec2(place.x))}};
}

// A box, an ellipse or a capsule.
Json framed(const Figure& figure, double least) {
  using Form = Figure::Form;
  const Affine& place = figure.place;
  const Point size{glm::length(place.x), glm::length(place.y)};
  const Point center = place * Point{0.5, 0.5};
  if (std::max(size.x, size.y) < least) return {};
  if (std::min(size.x, size.y) < least) return {{"segment", points_of(place, {{0, 0}, {1, 1}})}};
  const bool square_corners = std::abs(glm::dot(place.x, place.y)) <= roundoff * size.x * size.y;
  const bool round = square_corners && std::abs(size.x - size.y) <= roundoff * size.x;
  if (figure.form == Form::box) {
    return square_corners ? box_of(place, size) : Json{{"polygon", points_of(place, {{0, 0}, {1, 0}, {1, 1}, {0, 1}})}};
  }
  if (round) return {{"circle", rounded(size.x / 2)}, {"center", rounded(center)}};
  if (figure.form == Form::ellipse) return ellipse_of(place);
  const double radius = std::min(size.x, size.y) / 2;
  const Point half = size.x > size.y ? place.x * (0.5 - radius / size.x) : place.y * (0.5 - radius / size.y);
  return {{"capsule", {rounded(center - half), rounded(center + half)}}, {"radius", rounded(radius)}};
}

// Why the engine refuses some geometry, or empty.
template <class Outline>
std::string fault_of(const Json& points, double units_per_meter) {
  Outline outline;
  for (const Json& point : points) outline.points.emplace_back(point[0].get<double>(), point[1].get<double>());
  std::string cause;
  World world({.units_per_meter = static_cast<float>(units_per_meter),
               .on_error = [&](const Error& error) { cause = error.cause; }});
  world.create_shape(world.create_body({.type = BodyType::static_}), outline);
  return cause;
}

}  // namespace

Json Draft::geometry_of(const Figure& figure, const std::string& place) {
  using Form = Figure::Form;
  if (figure.form == Form::point) return {};
  if (figure.form != Form::polygon && figure.form != Form::polyline) {
    // Four times the engine's least size leaves room for a radius, and for rounding.
    Json geometry = framed(figure, std::max(4 * limits::size * units_per_meter, 0.004));
    if (geometry.is_null()) warnings.add(place, "a shape with no size is left out");
    return geometry;
  }
  const Json points = points_of(figure.place, figure.points);
  const std::string unfilled = figure.form == Form::polygon ? fault_of<Polygon>(points, units_per_meter) : "";
  if (figure.form == Form::polygon && unfilled.empty()) return {{"polygon", points}};
  if (const std::string fault = fault_of<Chain>(points, units_per_meter); !fault.empty()) {
    warnings.add(place, "a line is left out: " + fault);
    return {};
  }
  if (figure.form == Form::polyline) return {{"chain", points}};
  warnings.add(place, "a polygon is left hollow, with solid edges: " + unfilled);
  return {{"chain", points}, {"loop", true}};
}

}  // namespace ledge::importer
