// Writes a film as SVG with SMIL animation. One unit of the picture is one pixel at its natural size.
#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <iomanip>
#include <sstream>
#include <string>

#include "cli/film.hpp"
#include "common/story.hpp"

namespace ledge::tools {
namespace {

constexpr Vec2 largest_size{960, 720};
constexpr float degrees_per_radian = 180 / pi;

std::string decimal(double value, int places = 1) {
  std::array<char, 64> digits{};
  std::string text(digits.data(),
                   std::to_chars(digits.data(), &digits.back(), value, std::chars_format::fixed, places).ptr);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string hex(Color color) {
  std::ostringstream text;
  text << '#' << std::hex << std::setfill('0') << std::setw(6) << color;
  return text.str();
}

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    safe += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
    // XML has no way to write U+FFFE or U+FFFF, so they become U+FFFD.
    if (safe.ends_with("\xEF\xBF\xBE") || safe.ends_with("\xEF\xBF\xBF")) safe.back() = '\xBD';
  }
  return safe;
}

class SvgWriter {
 public:
  SvgWriter(std::ostream& out, const Scene& scene, const Film& film)
      : out_(out), info_(scene.info()), film_(film), view_(framing(scene, film.action)) {
    const Vec2 fit = largest_size / (view_.upper - view_.lower);
    scale_ = std::min(fit.x, fit.y);
    size_ = (view_.upper - view_.lower) * scale_;
  }

  void write() {
    write_head();
    // Shapes are written as the world has them, and this group turns them the right way up.
    out_ << "<g stroke-linejoin='round' stroke-linecap='round'";
    if (!info_.y_down) out_ << " transform='matrix(1 0 0 -1 0 " << decimal(size_.y) << ")'";
    out_ << ">\n";
    for (const BodyType type : {BodyType::static_, BodyType::kinematic, BodyType::dynamic}) {
      for (const Film::Sprite& sprite : film_.sprites) {
        if (sprite.type == type) write_sprite(sprite);
      }
    }
    for (const Film::Link& link : film_.links) write_link(link);
    for (std::size_t i = 0; i < film_.doorways.size(); ++i) write_doorway(i);
    out_ << "</g>\n";
    for (const Label& label : info_.labels) write_label(label);
    out_ << "</svg>\n";
  }

 private:
  using Format = std::function<std::string(Vec2)>;

  std::string length(float value) const { return decimal(value * scale_, 2); }
  std::string offset(Vec2 v) const { return length(v.x) + ' ' + length(v.y); }
  Vec2 pixel(Vec2 point) const { return (point - view_.lower) * scale_; }
  std::string place(Vec2 point) const { return decimal(pixel(point).x) + ' ' + decimal(pixel(point).y); }
  static std::string turn(Vec2 angle) { return decimal(angle.x * degrees_per_radian); }

  std::string time_of(std::uint64_t frame) const {
    const int places = static_cast<int>(std::to_string(film_.frames).size()) + 1;
    return decimal(static_cast<double>(frame) / static_cast<double>(film_.frames), places);
  }

  std::string loop() const {
    return " dur='" + decimal(static_cast<double>(film_.frames) * info_.time_step, 6) + "s' repeatCount='indefinite'/>";
  }

  void write_head() {
    const std::string width = decimal(size_.x);
    const std::string height = decimal(size_.y);
    out_ << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height << "' viewBox='0 0 "
         << width << ' ' << height << "'>\n<title>" << escaped(info_.title.empty() ? "Ledge" : info_.title)
         << "</title>\n<linearGradient id='sky' x2='0' y2='1'><stop stop-color='" << hex(colors::sky_top)
         << "'/><stop offset='1' stop-color='" << hex(colors::sky_bottom) << "'/></linearGradient>\n";
    for (const Color color : {colors::mouth_a, colors::mouth_b}) {
      out_ << "<linearGradient id='glow" << color << "'><stop stop-color='" << hex(color)
           << "' stop-opacity='.6'/><stop offset='1' stop-color='" << hex(color)
           << "' stop-opacity='0'/></linearGradient>\n";
    }
    out_ << "<rect width='100%' height='100%' fill='url(#sky)'/>\n";
  }

  // Ends an animation element that has been opened.
  void write_keys(const std::vector<Track::Key>& keys, const Format& format) {
    out_ << " values='";
    for (const Track::Key& key : keys) out_ << (&key == keys.data() ? "" : ";") << format(key.value);
    out_ << "' keyTimes='";
    for (const Track::Key& key : keys) out_ << (&key == keys.data() ? "" : ";") << time_of(key.frame);
    out_ << "'" << loop();
  }

  // Ends the start tag of an element that is seen for a part of the film.
  void write_lifetime(std::uint64_t first, std::uint64_t end) {
    out_ << (first > 0 ? " visibility='hidden'>" : ">");
    if (first == 0 && end == Film::forever) return;
    out_ << "<animate attributeName='visibility' calcMode='discrete' values='" << (first > 0 ? "hidden;" : "")
         << "visible" << (end != Film::forever ? ";hidden" : "") << "' keyTimes='0";
    if (first > 0) out_ << ';' << time_of(first);
    if (end != Film::forever) out_ << ';' << time_of(end);
    out_ << "'" << loop();
  }

  // Ends the start tag of an element that follows an actor.
  void write_motion(const Film::Actor& actor, bool always_seen = false) {
    const std::vector<Track::Key> positions = actor.position.keys(film_.frames);
    const std::vector<Track::Key> angles = actor.angle.keys(film_.frames);
    out_ << " transform='translate(" << place(positions[0].value) << ") rotate(" << turn(angles[0].value) << ")'";
    always_seen ? write_lifetime(0, Film::forever) : write_lifetime(actor.first, actor.end);
    if (positions.size() == 1 && angles.size() == 1) return;
    const auto animate = [&](const char* type, std::vector<Track::Key> keys, const Format& format) {
      if (keys.size() == 1) keys = {{0, keys[0].value}, {film_.frames, keys[0].value}};
      out_ << "<animateTransform attributeName='transform' type=" << type;
      write_keys(keys, format);
    };
    animate("'translate'", positions, [&](Vec2 point) { return place(point); });
    if (angles.size() > 1 || angles[0].value.x != 0) animate("'rotate' additive='sum'", angles, turn);
  }

  void write_part(const Film::Part& part, BodyType type) {
    if (part.pieces.empty()) return;
    const Convex& first = part.pieces.front();
    const std::string fill = hex(part.color);
    const std::string edge = type == BodyType::dynamic ? hex(edge_of(part.color)) : fill;
    const std::string opacity = part.sensor ? " opacity='" + decimal(sensor_opacity) + "'" : "";
    if (first.count == 1) {
      out_ << "<circle cx='" << length(first.points[0].x) << "' cy='" << length(first.points[0].y) << "' r='"
           << length(first.radius) << "' fill='" << fill << "'" << opacity << "/>";
      // A spoke shows the turn.
      if (type != BodyType::dynamic || first.radius * scale_ < 4) return;
      out_ << "<path d='M" << offset(first.points[0]) << 'h' << length(first.radius) << "' stroke='" << edge << "'/>";
      return;
    }
    out_ << "<path d='";
    for (const Convex& piece : part.pieces) {
      for (const Vec2& corner : piece.corners()) out_ << (&corner == piece.points.data() ? 'M' : 'L') << offset(corner);
      out_ << 'Z';
    }
    // A stroke is also what rounds a piece, and what gives a segment its thickness.
    const bool outlined = first.radius == 0 && first.count > 2 && part.pieces.size() == 1;
    const float stroke = std::max(2 * first.radius * scale_, first.count == 2 && first.radius == 0 ? 2.f : 0.6f);
    out_ << "' fill='" << fill << "' stroke='" << (outlined ? edge : fill) << "' stroke-width='" << decimal(stroke, 2)
         << "'" << opacity << "/>";
  }

  void write_sprite(const Film::Sprite& sprite) {
    for (const std::size_t doorway : sprite.clips) out_ << "<g clip-path='url(#front" << doorway << ")'>";
    out_ << "<g";
    write_motion(sprite.actor);
    if (!sprite.name.empty()) out_ << "<title>" << escaped(sprite.name) << "</title>";
    for (const Film::Part& part : sprite.parts) write_part(part, sprite.type);
    for (std::size_t i = 0; i <= sprite.clips.size(); ++i) out_ << "</g>";
    out_ << '\n';
  }

  void write_link(const Film::Link& link) {
    const std::array ends{link.from.keys(film_.frames), link.to.keys(film_.frames)};
    const auto coordinate = [&](int axis) -> Format {
      return [this, axis](Vec2 point) { return decimal(pixel(point)[axis]); };
    };
    constexpr std::array names{"x1", "y1", "x2", "y2"};
    out_ << "<line stroke='" << hex(colors::joint) << "' stroke-width='"
         << (link.from.last() == link.to.last() ? "4" : "1.2") << "'";
    for (int i = 0; i < 4; ++i) out_ << ' ' << names[i] << "='" << coordinate(i % 2)(ends[i / 2][0].value) << "'";
    write_lifetime(link.first, link.end);
    for (int i = 0; i < 4; ++i) {
      if (ends[i / 2].size() == 1) continue;
      out_ << "<animate attributeName='" << names[i] << "'";
      write_keys(ends[i / 2], coordinate(i % 2));
    }
    out_ << "</line>\n";
  }

  void write_doorway(std::size_t index) {
    const Film::Doorway& doorway = film_.doorways[index];
    const std::string half = length(doorway.width / 2);
    out_ << "<clipPath id='front" << index << "'><rect y='-9999' width='9999' height='19998'";
    write_motion(doorway.actor, true);
    out_ << "</rect></clipPath><g";
    write_motion(doorway.actor);
    out_ << "<rect y='-" << half << "' width='" << length(doorway.width / 3) << "' height='" << length(doorway.width)
         << "' fill='url(#glow" << doorway.color << ")'/><path d='M0 -" << half << 'V' << half << "' stroke='"
         << hex(doorway.color) << "' stroke-width='4'/></g>\n";
  }

  void write_label(const Label& label) {
    const Vec2 at = pixel(label.position);
    out_ << "<text x='" << decimal(at.x) << "' y='" << decimal(info_.y_down ? at.y : size_.y - at.y) << "' fill='"
         << hex(colors::text) << "' font-family='sans-serif' font-size='14' text-anchor='middle' dy='.35em'>"
         << escaped(label.text) << "</text>\n";
  }

  std::ostream& out_;
  const SceneInfo& info_;
  const Film& film_;
  Aabb view_;
  float scale_ = 1;  // Pixels per unit of length.
  Vec2 size_{0, 0};
};

}  // namespace

void write_svg(std::ostream& out, const Scene& scene, const Film& film) { SvgWriter(out, scene, film).write(); }

}  // namespace ledge::tools
