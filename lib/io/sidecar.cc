// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/sidecar.h"
#include "core/aperture.h"
#include "core/require.h"
#include "io/json_file.h"

#include <fstream>
#include <list>

namespace gr::sar::io {
namespace {

using nlohmann::json;
using nlohmann::ordered_json;

constexpr int format_version = 1;

// Not an object, whose braces an ENVI header could not hold
using attribute_list = std::vector<std::pair<std::string, std::string>>;

ordered_json list_of(vec3 v) { return { v.x, v.y, v.z }; }

template <class T>
T field(const json& fields, const char* key)
{
    try {
        return fields.at(key).get<T>();
    } catch (const json::exception&) {
        refuse("'{}' is missing or of the wrong type", key);
    }
}

vec3 vector_field(const json& fields, const char* key)
{
    const auto v = field<std::array<double, 3>>(fields, key);
    return { v[0], v[1], v[2] };
}

image_info info_from(const json& fields)
{
    const auto shape = field<std::array<int64_t, 2>>(fields, "shape");
    image_info info;
    info.grid = grid(vector_field(fields, "origin"),
                     vector_field(fields, "row_step"),
                     vector_field(fields, "col_step"),
                     shape[0],
                     shape[1]);
    info.surface = from_name<surface>(field<std::string>(fields, "surface"));
    info.carrier = field<double>(fields, "carrier");
    info.aperture_center = vector_field(fields, "aperture_center");
    info.frame = field<int64_t>(fields, "frame");
    info.pulses = field<int64_t>(fields, "pulses");
    info.dropped_pulses = field<int64_t>(fields, "dropped_pulses");
    info.weight = field<double>(fields, "weight");
    info.complete = field<bool>(fields, "complete");
    info.backend = field<std::string>(fields, "backend");
    info.settings = field<std::string>(fields, "settings");
    if (fields.contains("method"))
        info.method = field<std::string>(fields, "method");
    if (fields.contains("values"))
        info.values = field<std::string>(fields, "values");
    if (fields.contains("geodetic_origin"))
        info.geodetic_origin = field<geodetic>(fields, "geodetic_origin");
    if (fields.contains("crs"))
        info.map = { field<std::string>(fields, "crs"),
                     field<std::array<double, 6>>(fields, "map_transform"),
                     field<double>(fields, "map_error") };
    if (fields.contains("ground_height"))
        info.ground_height = field<double>(fields, "ground_height");
    if (fields.contains("calibration"))
        info.calibration = field<backscatter_factors>(fields, "calibration");
    if (fields.contains("aperture"))
        info.aperture = aperture_of(field<std::vector<double>>(fields, "aperture"),
                                    fields.contains("epoch")
                                        ? std::optional(field<int64_t>(fields, "epoch"))
                                        : std::nullopt);
    if (fields.contains("attributes"))
        for (const auto& [key, text] : field<attribute_list>(fields, "attributes"))
            info.attributes[key] = text;
    require(info.weight > 0 && info.pulses >= 0, "'weight' or 'pulses' is out of range");
    return info;
}

} // namespace

std::string to_json(const image_info& info, int indent)
{
    ordered_json fields{ { "format_version", format_version },
                         { "shape", { info.grid.rows(), info.grid.cols() } },
                         { "origin", list_of(info.grid.origin()) },
                         { "row_step", list_of(info.grid.row_step()) },
                         { "col_step", list_of(info.grid.col_step()) },
                         { "surface", name_of(info.surface) },
                         { "carrier", info.carrier },
                         { "aperture_center", list_of(info.aperture_center) },
                         { "frame", info.frame },
                         { "pulses", info.pulses },
                         { "dropped_pulses", info.dropped_pulses },
                         { "weight", info.weight },
                         { "complete", info.complete },
                         { "backend", info.backend },
                         { "settings", info.settings } };
    if (!info.method.empty())
        fields["method"] = info.method;
    if (!info.values.empty())
        fields["values"] = info.values;
    if (info.geodetic_origin)
        fields["geodetic_origin"] = *info.geodetic_origin;
    if (info.map) {
        fields["crs"] = info.map->crs;
        fields["map_transform"] = info.map->transform;
        fields["map_error"] = info.map->error;
    }
    if (info.ground_height)
        fields["ground_height"] = *info.ground_height;
    if (info.calibration)
        fields["calibration"] = *info.calibration;
    if (info.aperture)
        fields["aperture"] = to_numbers(*info.aperture);
    if (info.aperture && info.aperture->epoch)
        fields["epoch"] = *info.aperture->epoch;
    if (!info.attributes.empty())
        fields["attributes"] =
            attribute_list(info.attributes.begin(), info.attributes.end());
    return fields.dump(indent, ' ', false, json::error_handler_t::replace);
}

image_info from_json(const std::string& text, const path& name)
{
    int version = format_version;
    try {
        const json fields = parse_json(text);
        version = field<int>(fields, "format_version");
        if (version <= format_version)
            return info_from(fields);
    } catch (const std::exception& error) {
        refuse("{}: this is not a gr-sar sidecar ({}); restore it as UTF-8 JSON, or move "
               "it away to read the pixels alone",
               name.string(),
               error.what());
    }
    refuse("{}: its format version, {}, is newer than this gr-sar's; upgrade gr-sar",
           name.string(),
           version);
}

path sidecar_of(path image) { return image.replace_extension(".json"); }

path sidecar_to_write(const path& image)
{
    path name = sidecar_of(image);
    if (std::error_code ignored; !is_regular_file(name, ignored))
        return name;
    // Not parsed, so that a damaged sidecar can still be replaced.
    std::string start(4096, '\0');
    std::ifstream in(name, std::ios::binary);
    start.resize(
        in.read(start.data(), static_cast<std::streamsize>(start.size())).gcount());
    require(start.empty() || start.find("\"row_step\"") != std::string::npos,
            "{}: its sidecar would replace {}, which is not one; use another name",
            image.string(),
            name.string());
    return name;
}

image_info as_stored(image_info info, item_type type, const save_options& options)
{
    if (options.db)
        info.values = name_of(pixel_values::db);
    else if (type == item_type::complex64)
        info.values.clear();
    else if (options.values)
        info.values = name_of(*options.values);
    return info;
}

void commit_with_sidecar(pending_file& pixels,
                         path (*sidecar_name)(const path&),
                         std::string_view text,
                         const image_info& info)
{
    std::list<pending_file> sidecars;
    for (const path& name : names_of(pixels.target())) {
        sidecars.emplace_back(sidecar_name(name)).write(text.data(), text.size());
        sidecars.back().finish();
    }
    pixels.finish();
    if (info.complete)
        pixels.commit();
    for (pending_file& sidecar : sidecars)
        sidecar.commit();
    pixels.commit();
}

path sidecar_to_read(const path& image)
{
    const path beside_pixels = sidecar_of(names_of(image).back());
    return exists(beside_pixels) ? beside_pixels : sidecar_of(image);
}

image_info read_sidecar(const path& name)
{
    const file_bytes in(name);
    return from_json(naming_file(name, [&] { return json_text_of(in); }), name);
}

} // namespace gr::sar::io
