// Turns Tiled's XML into the form of its JSON, so that one reader serves both.
#include <algorithm>
#include <ledge/import.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "sources.hpp"

namespace ledge::importer {
namespace {

// All of it, even if a comment splits it.
std::string content_of(pugi::xml_node element) {
  std::string content;
  for (const pugi::xml_node child : element.children()) {
    if (child.type() == pugi::node_pcdata || child.type() == pugi::node_cdata) content += child.value();
  }
  return content;
}

Json points_of(pugi::xml_node element) {
  Json points = Json::array();
  std::istringstream words(element.attribute("points").value());
  for (std::string word; words >> word;) {
    const std::size_t comma = word.find(',');
    if (comma == std::string::npos) throw Fault("the point " + quote(word) + " is not x,y");
    points.push_back({{"x", word.substr(0, comma)}, {"y", word.substr(comma + 1)}});
  }
  return points;
}

// Of a <data> or a <chunk>.
Json cells_of(pugi::xml_node element, bool encoded) {
  if (encoded) return content_of(element);
  Json cells = Json::array();
  for (const pugi::xml_node tile : element.children("tile")) {
    const pugi::xml_attribute gid = tile.attribute("gid");
    cells.push_back(gid.empty() ? Json(0U) : Json(as_number(gid.value(), "gid")));
  }
  return cells;
}

Json attributes_of(pugi::xml_node element) {
  Json object = Json::object();
  for (const pugi::xml_attribute attribute : element.attributes()) object[attribute.name()] = attribute.value();
  return object;
}

void append(Json& object, const char* key, Json item) {
  Json& items = object[key];
  if (!items.is_array()) items = Json::array();
  items.push_back(std::move(item));
}

void add_data(Json& layer, pugi::xml_node data) {
  const bool encoded = *data.attribute("encoding").value() != '\0';
  layer.update(attributes_of(data));
  for (const pugi::xml_node element : data.children("chunk")) {
    Json chunk = attributes_of(element);
    chunk["data"] = cells_of(element, encoded);
    append(layer, "chunks", std::move(chunk));
  }
  layer["data"] = cells_of(data, encoded);
}

Json convert(pugi::xml_node element, std::size_t depth) {
  if (depth > limits::level_nesting / 2) throw Fault("its elements are nested too deep");
  const std::string_view name = element.name();
  Json object = attributes_of(element);
  for (const pugi::xml_node child : element.children()) {
    const std::string tag = child.name();
    const auto inner = [&] { return convert(child, depth + 1); };
    if (tag == "tileoffset" || (name == "template" && (tag == "tileset" || tag == "object")) ||
        (name == "tile" && tag == "objectgroup")) {
      object[tag] = inner();
    } else if (tag == "layer" || tag == "objectgroup" || tag == "imagelayer" || tag == "group") {
      Json layer = inner();
      layer["type"] = tag == "layer" ? "tilelayer" : tag;
      append(object, "layers", std::move(layer));
    } else if (tag == "tileset" || tag == "tile" || tag == "object") {
      append(object, (tag + "s").c_str(), inner());
    } else if (tag == "item") {
      append(object, "value", inner());
    } else if (tag == "properties") {
      for (const pugi::xml_node property : child.children("property")) {
        append(object, "properties", convert(property, depth + 1));
      }
    } else if (tag == "data" && name == "layer") {
      add_data(object, child);
    } else if (tag == "image") {
      for (const char* side : {"width", "height"}) {
        if (const pugi::xml_attribute size = child.attribute(side)) object[tag + side] = size.value();
      }
    } else if (tag == "polygon" || tag == "polyline") {
      object[tag] = points_of(child);
    } else if (tag == "ellipse" || tag == "capsule" || tag == "point") {
      object[tag] = true;
    } else if (tag == "text") {
      object[tag] = {{"text", content_of(child)}};
    }
  }
  if ((name == "property" || name == "item") && !object.contains("value")) {
    if (std::string content = content_of(element); !content.empty()) object["value"] = std::move(content);
  }
  return object;
}

}  // namespace

Json parse_tiled_xml(const std::string& bytes) {
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size());
  if (!result) {
    const std::string_view before = {bytes.data(), std::min(bytes.size(), static_cast<std::size_t>(result.offset))};
    throw Fault("line " + std::to_string(std::ranges::count(before, '\n') + 1) +
                ": not valid XML: " + result.description());
  }
  Json root = convert(document.document_element(), 0);
  root["type"] = document.document_element().name();
  return root;
}

}  // namespace ledge::importer
