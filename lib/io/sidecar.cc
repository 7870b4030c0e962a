// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/sidecar.h"
#include "core/require.h"

#include <nlohmann/json.hpp>

namespace gr::sar::io {
namespace {

using json = nlohmann::ordered_json;

constexpr int format_version = 1;

json list_of(vec3 v) { return { v.x, v.y, v.z }; }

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
    info.aperture_centre = vector_field(fields, "aperture_centre");
    info.frame = field<int64_t>(fields, "frame");
    info.pulses = field<int64_t>(fields, "pulses");
    info.dropped_pulses = field<int64_t>(fields, "dropped_pulses");
    info.weight = field<double>(fields, "weight");
    info.complete = field<bool>(fields, "complete");
    info.backend = field<std::string>(fields, "backend");
    info.settings = field<std::string>(fields, "settings");
    require(info.weight > 0 && info.pulses >= 0, "'weight' or 'pulses' is out of range");
    return info;
}

} // namespace

path sidecar_of(path image) { return image.replace_extension(".json"); }

void write_sidecar(pending_file& out, const image_info& info)
{
    const json fields{ { "format_version", format_version },
                       { "shape", { info.grid.rows(), info.grid.cols() } },
                       { "origin", list_of(info.grid.origin()) },
                       { "row_step", list_of(info.grid.row_step()) },
                       { "col_step", list_of(info.grid.col_step()) },
                       { "surface", name_of(info.surface) },
                       { "carrier", info.carrier },
                       { "aperture_centre", list_of(info.aperture_centre) },
                       { "frame", info.frame },
                       { "pulses", info.pulses },
                       { "dropped_pulses", info.dropped_pulses },
                       { "weight", info.weight },
                       { "complete", info.complete },
                       { "backend", info.backend },
                       { "settings", info.settings } };
    const std::string text =
        fields.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
    out.write(text.data(), text.size());
}

image_info read_sidecar(const path& name)
{
    const file in = open_to_read(name);
    int version = format_version;
    try {
        const json fields = json::parse(in.get());
        version = field<int>(fields, "format_version");
        if (version <= format_version)
            return info_from(fields);
    } catch (const std::exception& error) {
        refuse("{}: this is not a gr-sar sidecar ({}); restore it as UTF-8 JSON, or form "
               "the image again",
               name.string(),
               error.what());
    }
    refuse("{}: its format version, {}, is newer than this gr-sar's; upgrade gr-sar",
           name.string(),
           version);
}

} // namespace gr::sar::io
