// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/cphd/metadata.h"
#include "core/local_frame.h"
#include "io/cphd/xml.h"

#include <limits>
#include <map>
#include <set>

namespace gr::sar::io::cphd {
namespace {

// Each is far beyond any real file, and keeps a false claim from costing time or memory.
constexpr int64_t longest_xml = 1 << 24;
constexpr int64_t longest_record = 1 << 16;
constexpr int64_t most_vectors = 1 << 22;
constexpr double widest_scene = 1e7; // metres

double real_within(const element& found, double limit)
{
    const double value = found.real();
    if (std::abs(value) > limit)
        found.refuse_value(fmt::format("a number from -{0:g} to {0:g}", limit));
    return value;
}

vec3 xyz_of(const element& parent, double limit)
{
    return { real_within(parent["X"], limit),
             real_within(parent["Y"], limit),
             real_within(parent["Z"], limit) };
}

void read_signal_format(const element& data, metadata& into)
{
    const std::vector<element> channels = data.all("Channel");
    const auto is_compressed = [](const element& channel) {
        return static_cast<bool>(channel["CompressedSignalSize"]);
    };
    const element method = data["SignalCompressionID"];
    require(!method && std::none_of(channels.begin(), channels.end(), is_compressed),
            "its signal is compressed ({}), which gr-sar cannot undo; ask its supplier "
            "for an uncompressed file",
            method ? method.text() : "by no stated method");

    const element format = data["SignalArrayFormat"];
    const std::string name = into.info.sample_format = format.word();
    if (name != "CI2" && name != "CI4" && name != "CF8")
        format.refuse_value("CI2, CI4 or CF8");
    into.bytes_a_sample = name.back() - '0';
}

void read_global(const element& global, cphd_info& into)
{
    const element kind = global["DomainType"];
    if (kind.word() != "FX" && kind.word() != "TOA")
        kind.refuse_value("FX or TOA");
    into.domain = kind.word() == "FX" ? domain::frequency : domain::range;
    into.phase_sign = static_cast<int>(global["SGN"].integer(-1, 1));
    if (into.phase_sign == 0)
        global["SGN"].refuse_value("-1 or +1");
    into.start_time = global["Timeline"]["CollectionStart"].text();
}

parameter_layout layout_of(const element& fields, int64_t record_bytes)
{
    constexpr int64_t word = 8;
    const auto place = [&](const char* name, int64_t words = 1) {
        const element size = fields[name]["Size"];
        if (size.integer(1, longest_record) != words)
            size.refuse_value(std::to_string(words));
        return word * fields[name]["Offset"].integer(0, record_bytes / word - words);
    };
    const auto place_if_any = [&](const char* name) {
        return fields[name] ? std::optional(place(name)) : std::nullopt;
    };
    return { record_bytes,          place("TxTime"),    place("TxPos", 3),
             place("RcvPos", 3),    place("SRPPos", 3), place("FX1"),
             place("FX2"),          place("TOA1"),      place("TOA2"),
             place("SC0"),          place("SCSS"),      place_if_any("AmpSF"),
             place_if_any("SIGNAL") };
}

//! Image area coordinates, which run along a plane or along a surface of one height.
class reference_surface
{
public:
    reference_surface(const element& scene, const geodetic& origin) : d_frame(origin)
    {
        constexpr double unit = 2; // leaves room for rounding
        const element curved = scene["ReferenceSurface"]["HAE"];
        const element plane = scene["ReferenceSurface"]["Planar"];
        const auto degrees_a_metre = [&](const element& radians) {
            return 180 / pi *
                   vec3{ real_within(radians["Lat"], unit),
                         real_within(radians["Lon"], unit),
                         0 };
        };
        d_is_curved = static_cast<bool>(curved);
        d_start = curved ? vec3{ origin[0], origin[1], origin[2] }
                         : xyz_of(scene["IARP"]["ECF"], 2 * widest_scene);
        d_x = curved ? degrees_a_metre(curved["uIAXLL"]) : xyz_of(plane["uIAX"], unit);
        d_y = curved ? degrees_a_metre(curved["uIAYLL"]) : xyz_of(plane["uIAY"], unit);
    }

    void place_corners(const element& area, cphd_channel& into) const
    {
        const auto edge = [&](const char* corner, const char* axis) {
            return real_within(area[corner][axis], widest_scene);
        };
        for (size_t n = 0; n < into.image_area.size(); ++n) {
            const double x = edge(n < 2 ? "X1Y1" : "X2Y2", "X");
            const double y = edge(n == 0 || n == 3 ? "X1Y1" : "X2Y2", "Y");
            vec3 p = d_start + x * d_x + y * d_y;
            if (d_is_curved)
                p = earth_centred({ std::clamp(p.x, -90.0, 90.0), p.y, p.z });
            into.footprint[n] = place_of_earth_centred(p);
            into.image_area[n] = d_frame.from_earth_centred(p);
        }
    }

private:
    local_frame d_frame;
    bool d_is_curved;
    vec3 d_start; // Latitude, longitude and height if curved, and otherwise Earth-centred
    vec3 d_x;
    vec3 d_y;
};

int64_t array_start(const element& offset,
                    int64_t bytes_a_vector,
                    const cphd_channel& channel,
                    const char* block_name,
                    byte_range block)
{
    const int64_t start = offset.integer(0, std::numeric_limits<int64_t>::max());
    require(channel.vectors * bytes_a_vector <= block.size - start,
            "channel '{}' claims {} vectors of {} bytes from offset {}, which pass the "
            "end of its {} block of {} bytes; "
            "download it again, or report that to its supplier",
            channel.id,
            channel.vectors,
            bytes_a_vector,
            start,
            block_name,
            block.size);
    return block.offset + start;
}

std::string polarization_of(const element& stated)
{
    const std::string sent = stated["TxPol"].text();
    const std::string received = stated["RcvPol"].text();
    return sent + (sent.size() > 1 || received.size() > 1 ? "/" : "") + received;
}

void read_channels(const element& root, const header& blocks, metadata& into)
{
    std::map<std::string, element> details;
    for (const element& each : root["Channel"].all("Parameters"))
        details.emplace(each["Identifier"].word(), each);
    const element scene = root["SceneCoordinates"];
    const reference_surface surface(scene, into.origin);
    cphd_channel whole_scene;
    surface.place_corners(scene["ImageArea"], whole_scene);

    std::set<std::string> ids;
    for (const element& sizes : root["Data"].all("Channel")) {
        cphd_channel channel = whole_scene;
        channel.id = sizes["Identifier"].word();
        if (!ids.insert(channel.id).second)
            sizes["Identifier"].refuse_value("the name of only one channel");
        channel.vectors = sizes["NumVectors"].integer(1, most_vectors);
        channel.samples = sizes["NumSamples"].integer(2, collection::max_samples);
        if (const auto found = details.find(channel.id); found != details.end()) {
            channel.polarization = polarization_of(found->second["Polarization"]);
            if (const element own_area = found->second["ImageArea"])
                surface.place_corners(own_area, channel);
        }
        into.offsets.push_back({ array_start(sizes["PVPArrayByteOffset"],
                                             into.layout.record_bytes,
                                             channel,
                                             "PVP",
                                             blocks.parameters),
                                 array_start(sizes["SignalArrayByteOffset"],
                                             channel.samples * into.bytes_a_sample,
                                             channel,
                                             "SIGNAL",
                                             blocks.signal) });
        into.info.channels.push_back(std::move(channel));
    }
    const element reference = root["Channel"]["RefChId"];
    into.info.reference_channel = reference.word();
    if (ids.count(into.info.reference_channel) == 0)
        reference.refuse_value("one of its channels");
}

} // namespace

metadata read_metadata(file_bytes& in)
{
    const header blocks = read_header(in);
    require(blocks.xml.size <= longest_xml,
            "its XML block has {} bytes, and the limit is {}; download it again",
            blocks.xml.size,
            longest_xml);
    std::string text = in.text(blocks.xml);
    pugi::xml_document document;
    const element root = element::parse(text, document);

    metadata result;
    result.info.version = blocks.version;
    result.info.collector = root["CollectionID"]["CollectorName"].text();
    result.info.mode = root["CollectionID"]["RadarMode"]["ModeType"].text();
    read_signal_format(root["Data"], result);
    read_global(root["Global"], result.info);
    constexpr int64_t one_position = 24;
    result.layout = layout_of(
        root["PVP"], root["Data"]["NumBytesPVP"].integer(one_position, longest_record));
    const element origin = root["SceneCoordinates"]["IARP"]["LLH"];
    result.origin = { real_within(origin["Lat"], 90),
                      real_within(origin["Lon"], 360),
                      real_within(origin["HAE"], widest_scene) };
    read_channels(root, blocks, result);
    return result;
}

} // namespace gr::sar::io::cphd
