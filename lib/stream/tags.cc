// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/aperture.h"
#include "stream/dictionary.h"
#include <gnuradio/sar/tags.h>

namespace gr::sar::tags {

const pmt::pmt_t& collection_key()
{
    static const pmt::pmt_t key = pmt::mp("sar_collection");
    return key;
}

const pmt::pmt_t& pulse_key()
{
    static const pmt::pmt_t key = pmt::mp("sar_pulse");
    return key;
}

const pmt::pmt_t& end_key()
{
    static const pmt::pmt_t key = pmt::mp("sar_end");
    return key;
}

const pmt::pmt_t& image_key()
{
    static const pmt::pmt_t key = pmt::mp("sar_image");
    return key;
}

pulse_fields to_fields(const pulse& p)
{
    return { static_cast<double>(p.index),
             p.time,
             p.tx.x,
             p.tx.y,
             p.tx.z,
             p.rx.x,
             p.rx.y,
             p.rx.z,
             p.boresight.x,
             p.boresight.y,
             p.boresight.z,
             p.ref_range,
             p.first,
             p.step,
             p.carrier,
             p.band_low,
             p.band_high,
             p.weight };
}

pulse from_fields(const double* f)
{
    require(f[0] >= 0 && f[0] <= 0x1p53 && f[0] == std::floor(f[0]),
            "a pulse's index must be a whole number from 0, not {}",
            f[0]);
    const pulse p{ static_cast<int64_t>(f[0]),
                   f[1],
                   { f[2], f[3], f[4] },
                   { f[5], f[6], f[7] },
                   { f[8], f[9], f[10] },
                   f[11],
                   f[12],
                   f[13],
                   f[14],
                   f[15],
                   f[16],
                   f[17] };
    validate(p);
    return p;
}

pmt::pmt_t to_pmt(const pulse& described)
{
    const pulse_fields fields = to_fields(described);
    return pmt::init_f64vector(fields.size(), fields.data());
}

pulse to_pulse(const pmt::pmt_t& value)
{
    size_t count = 0;
    const double* fields =
        pmt::is_f64vector(value) ? pmt::f64vector_elements(value, count) : nullptr;
    require(count >= std::tuple_size_v<pulse_fields>,
            "a sar_pulse tag must be an f64vector of {} values",
            std::tuple_size_v<pulse_fields>);
    return from_fields(fields);
}

int64_t to_pulse_count(const pmt::pmt_t& value)
{
    require(pmt::is_uint64(value) || (pmt::is_integer(value) && pmt::to_long(value) >= 0),
            "a sar_end tag must hold the pulse count");
    return static_cast<int64_t>(pmt::to_uint64(value));
}

pmt::pmt_t to_pmt(const collection& described)
{
    dictionary fields;
    fields.set("version", int64_t{ contract_version })
        .set("id", described.id)
        .set("domain", name_of(described.domain))
        .set("samples", described.samples)
        .set("channels", described.channels)
        .set("expected_pulses", described.expected_pulses)
        .set("epoch", described.epoch)
        .set("geodetic_origin", described.geodetic_origin);
    if (!described.attributes.empty())
        fields.set("attributes", described.attributes);
    return fields.value();
}

collection to_collection(const pmt::pmt_t& value)
{
    const dictionary fields(value, "the sar_collection tag");
    const auto version = fields.get<int64_t>("version");
    require(version <= contract_version,
            "the stream follows version {} of the contract, which is newer than this "
            "gr-sar's; upgrade gr-sar",
            version);
    collection described;
    described.id = fields.get<int64_t>("id");
    described.domain = from_name<domain>(fields.get<std::string>("domain"));
    described.samples = fields.get<int64_t>("samples");
    described.expected_pulses = fields.find<int64_t>("expected_pulses");
    described.channels = fields.find<int64_t>("channels").value_or(1);
    described.epoch = fields.find<int64_t>("epoch");
    described.geodetic_origin = fields.find<geodetic>("geodetic_origin");
    described.attributes = fields.find<attributes>("attributes").value_or(attributes());
    validate(described);
    return described;
}

pmt::pmt_t to_pmt(const grid& pixels)
{
    return dictionary()
        .set("rows", int64_t{ pixels.rows() })
        .set("cols", int64_t{ pixels.cols() })
        .set("origin", pixels.origin())
        .set("row_step", pixels.row_step())
        .set("col_step", pixels.col_step())
        .value();
}

grid to_grid(const pmt::pmt_t& value)
{
    const dictionary fields(value, "the grid");
    return { fields.get<vec3>("origin"),
             fields.get<vec3>("row_step"),
             fields.get<vec3>("col_step"),
             fields.get<int64_t>("rows"),
             fields.get<int64_t>("cols") };
}

pmt::pmt_t to_pmt(const image_info& info)
{
    dictionary fields(to_pmt(info.grid), "the grid");
    fields.set("geodetic_origin", info.geodetic_origin)
        .set("ground_height", info.ground_height)
        .set("calibration", info.calibration);
    if (info.aperture)
        fields.set("aperture", to_numbers(*info.aperture))
            .set("epoch", info.aperture->epoch);
    if (!info.attributes.empty())
        fields.set("attributes", info.attributes);
    if (info.map) {
        const auto& t = info.map->transform;
        fields.set("crs", info.map->crs)
            .set("map_east", vec3{ t[0], t[1], t[2] })
            .set("map_north", vec3{ t[3], t[4], t[5] })
            .set("map_error", info.map->error);
    }
    return fields.set("surface", name_of(info.surface))
        .set("carrier", info.carrier)
        .set("aperture_center", info.aperture_center)
        .set("frame", info.frame)
        .set("pulses", info.pulses)
        .set("dropped_pulses", info.dropped_pulses)
        .set("weight", info.weight)
        .set("complete", info.complete)
        .set("supersedes_last", info.supersedes_last)
        .set("backend", info.backend)
        .set("method", info.method)
        .value();
}

image_info to_image_info(const pmt::pmt_t& value)
{
    const dictionary fields(value, "the sar_image tag");
    image_info info;
    info.grid = to_grid(value);
    info.surface = from_name<surface>(fields.get<std::string>("surface"));
    info.carrier = fields.get<double>("carrier");
    info.aperture_center = fields.get<vec3>("aperture_center");
    info.frame = fields.get<int64_t>("frame");
    info.pulses = fields.get<int64_t>("pulses");
    info.dropped_pulses = fields.get<int64_t>("dropped_pulses");
    info.weight = fields.get<double>("weight");
    info.complete = fields.get<bool>("complete");
    info.supersedes_last = fields.get<bool>("supersedes_last");
    info.backend = fields.get<std::string>("backend");
    info.method = fields.find<std::string>("method").value_or("");
    info.geodetic_origin = fields.find<geodetic>("geodetic_origin");
    info.ground_height = fields.find<double>("ground_height");
    info.calibration = fields.find<backscatter_factors>("calibration");
    info.attributes = fields.find<attributes>("attributes").value_or(attributes());
    if (const auto numbers = fields.find<std::vector<double>>("aperture"))
        info.aperture = aperture_of(*numbers, fields.find<int64_t>("epoch"));
    if (const auto crs = fields.find<std::string>("crs")) {
        const auto east = fields.get<vec3>("map_east");
        const auto north = fields.get<vec3>("map_north");
        info.map = { *crs,
                     { east.x, east.y, east.z, north.x, north.y, north.z },
                     fields.get<double>("map_error") };
    }
    return info;
}

} // namespace gr::sar::tags
