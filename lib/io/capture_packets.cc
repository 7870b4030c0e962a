// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/capture_packets.h"
#include "core/portable.h"
#include "io/capture_checks.h"

#include <gnuradio/sar/pulse.h>

#include <boost/algorithm/string/case_conv.hpp>

#include <cstring>
#include <regex>

namespace gr::sar::io {
namespace {

constexpr int64_t max_packet_bytes = 1 << 28;

//! Reads one number of a packet's header. A long double holds any 64-bit integer.
class header_field
{
public:
    header_field(const char* name, const packet_field& field, int64_t header_bytes)
        : d_offset(field.offset)
    {
        const std::string type = boost::algorithm::to_lower_copy(field.type);
        require(type.size() < 8 &&
                    std::regex_match(
                        type, std::regex("[ui]8(_[lb]e)?|([ui]16|[uif](32|64))_[lb]e")),
                "the packets' {} has the unknown type {:?}; use u8, i8, or one of u16, "
                "u32, u64, i16, i32, i64, f32 and f64 with _le or _be, as in u32_be",
                name,
                field.type);
        d_kind = type[0];
        d_bytes = std::stoi(type.substr(1)) / 8;
        d_big_endian = type.find("_be") != std::string::npos;
        require(d_offset >= 0 && d_offset <= header_bytes - d_bytes,
                "the packets' {} at byte {} is outside their header of {} bytes",
                name,
                d_offset,
                header_bytes);
    }

    long double operator()(const unsigned char* header) const
    {
        uint64_t bits = 0;
        for (int i = 0; i < d_bytes; ++i)
            bits = bits << 8 | header[d_offset + (d_big_endian ? i : d_bytes - 1 - i)];
        if (d_kind == 'f')
            return d_bytes == 4 ? as<float>(static_cast<uint32_t>(bits))
                                : as<double>(bits);
        const auto value = static_cast<long double>(bits);
        return d_kind == 'i' && value >= period() / 2 ? value - period() : value;
    }

    bool is_integer() const { return d_kind != 'f'; }

    //! After which an integer counter starts again.
    long double period() const { return std::ldexp(1.0L, 8 * d_bytes); }

private:
    template <class Float, class Bits>
    static double as(Bits bits)
    {
        Float value;
        std::memcpy(&value, &bits, sizeof value);
        return value;
    }

    int64_t d_offset;
    char d_kind;
    int d_bytes;
    bool d_big_endian;
};

//! Turns the packets' time field into a capture's breaks in time.
class packet_clock
{
public:
    packet_clock(const packet_field& field,
                 const packet_layout& layout,
                 capture_info& info)
        : d_field("time", field, layout.header_bytes),
          d_unit(layout.time_unit),
          // A stream that never pauses must not seem to, as its times are rounded.
          d_slack(!layout.per_pulse && d_field.is_integer() ? d_unit : 0),
          d_info(info)
    {
        require_positive("the packets' time_unit", d_unit);
    }

    void stamp(const unsigned char* header, int64_t packet, int64_t frame)
    {
        long double ticks = d_field(header) + d_wrapped;
        if (d_stamps > 0 && d_field.is_integer() &&
            d_ticks - ticks > d_field.period() / 2) {
            d_wrapped += d_field.period();
            ticks += d_field.period();
        }
        const long double seconds = ticks * d_unit;
        require(seconds >= 0 && seconds < 1e11 && ticks >= d_ticks,
                "the time of packet {} is {:g} s, after {:g} s; the file is damaged "
                "there, or the packets' bytes, time or time_unit are wrong",
                packet,
                static_cast<double>(seconds),
                static_cast<double>(d_ticks * d_unit));
        d_ticks = ticks;
        if (d_stamps++ == 0) {
            d_first_ticks = ticks;
            const auto whole = static_cast<int64_t>(seconds);
            d_info.segments[0].time =
                radio_time{ whole, static_cast<double>(seconds - whole) };
            return;
        }
        const auto elapsed = static_cast<double>((ticks - d_first_ticks) * d_unit);
        const time_stamp last =
            d_info.stamps.empty() ? time_stamp{} : d_info.stamps.back();
        const double sampled = static_cast<double>(frame - last.frame) /
                               d_info.sample_rate.value_or(INFINITY);
        if (elapsed > last.seconds + sampled + d_slack)
            d_info.stamps.push_back({ frame, elapsed });
    }

    void finish() const
    {
        require(d_stamps < 8 || d_ticks > d_first_ticks,
                "every packet has the same time; check the offset and type of time");
    }

private:
    header_field d_field;
    double d_unit;
    double d_slack;
    capture_info& d_info;
    int64_t d_stamps = 0;
    long double d_first_ticks = 0;
    long double d_ticks = 0;
    long double d_wrapped = 0;
};

// A record is the packets of one pulse, or one packet where they pay no heed to pulses.
// A slot is a packet's place in the sequence that was sent, of which some may be missing.
class packet_payloads final : public capture_bytes
{
public:
    packet_payloads(std::unique_ptr<capture_bytes> packets,
                    const packet_layout& layout,
                    std::optional<int64_t> pulse_samples,
                    int64_t sample_bytes,
                    capture_info& info)
        : d_packets(std::move(packets)),
          d_layout(layout),
          d_per_record(layout.per_pulse.value_or(1)),
          d_sample_bytes(sample_bytes),
          d_frame_bytes(sample_bytes * info.channels)
    {
        measure(pulse_samples);
        const int64_t whole = d_packets->size() / layout.bytes;
        const int64_t slots = read_headers(whole, info);
        d_records = slots / d_per_record;
        require(d_records > 0,
                "it is too short for {} packet(s) of {} bytes; copy it again, or correct "
                "its description",
                d_per_record,
                layout.bytes);
        d_runs.push_back({ slots, whole });
        while (!info.stamps.empty() && info.stamps.back().frame * d_frame_bytes >= size())
            info.stamps.pop_back();

        if (slots > whole)
            info.warnings.push_back(fmt::format(
                "{} packet(s) are missing, the first from pulse {}; zeros stand in for "
                "their samples",
                slots - whole,
                d_runs[1].packet / d_per_record));
        if (const int64_t spare = d_packets->size() % layout.bytes; spare > 0) {
            info.is_cut = true;
            info.warnings.push_back(fmt::format(
                "it ends inside a packet, with {} of its {} bytes, which are left out; "
                "unless the recording was cut short, the packets or header are wrong",
                spare,
                layout.bytes));
        } else if (slots % d_per_record > 0) {
            info.warnings.push_back(fmt::format(
                "its last pulse has only {} of its {} packets, and is left out",
                slots % d_per_record,
                d_per_record));
        }
    }

    int64_t size() const override { return d_records * d_record_bytes; }

    void read(byte_range wanted, unsigned char* out) const override
    {
        const auto starts_later = [](int64_t slot, const run& each) {
            return slot < each.slot;
        };
        for (int64_t at = wanted.offset, end = at + wanted.size; at < end;) {
            const int64_t index = at % d_record_bytes / d_capacity;
            const int64_t skipped = at % d_record_bytes % d_capacity;
            const int64_t slot = at / d_record_bytes * d_per_record + index;
            const int64_t count = std::min(end - at, payload_of(index) - skipped);
            const auto next =
                std::upper_bound(d_runs.begin(), d_runs.end(), slot, starts_later);
            const int64_t packet = std::prev(next)->packet + slot - std::prev(next)->slot;
            if (packet < next->packet)
                d_packets->read(
                    { packet * d_layout.bytes + d_layout.header_bytes + skipped, count },
                    out);
            else
                std::fill_n(out, count, 0);
            at += count;
            out += count;
        }
    }

private:
    //! Packets that fill consecutive slots, from these on.
    struct run {
        int64_t slot;
        int64_t packet;
    };

    void measure(std::optional<int64_t> pulse_samples)
    {
        const packet_layout& given = d_layout;
        require(given.bytes >= 1 && given.bytes <= max_packet_bytes,
                "a packet's bytes must be from 1 to {}, not {}",
                max_packet_bytes,
                given.bytes);
        require(
            given.header_bytes >= 0 && given.trailer_bytes >= 0 &&
                given.header_bytes < given.bytes - given.trailer_bytes,
            "a packet's header and trailer must leave some of its {} bytes for samples",
            given.bytes);
        d_record_bytes = d_capacity =
            given.bytes - given.header_bytes - given.trailer_bytes;
        if (!given.per_pulse) {
            require(!given.index, "the packets' index needs their per_pulse; give it");
            require(
                !given.time || d_capacity % d_frame_bytes == 0,
                "packets with a time must hold whole samples of {} bytes, not {} bytes",
                d_frame_bytes,
                d_capacity);
            return;
        }
        const int64_t samples = pulse_samples.value_or(0);
        require(samples >= 1 && samples <= collection::max_samples,
                "the packets' per_pulse needs chirp_samples, the length of a pulse");
        d_record_bytes = samples * d_frame_bytes;
        require(
            divide_up(d_record_bytes, d_capacity) == d_per_record,
            "a pulse of {} samples takes {} packet(s) with room for {} bytes each, not "
            "{}; check samples, format, channels and per_pulse",
            samples,
            divide_up(d_record_bytes, d_capacity),
            d_capacity,
            d_per_record);
    }

    int64_t payload_of(int64_t index) const
    {
        return std::min(d_capacity, d_record_bytes - index * d_capacity);
    }

    //! Returns how many slots these packets span.
    int64_t read_headers(int64_t packets, capture_info& info)
    {
        std::optional<header_field> index_of;
        std::optional<header_field> count_of;
        std::optional<packet_clock> clock;
        if (d_layout.index)
            index_of.emplace("index", *d_layout.index, d_layout.header_bytes);
        if (d_layout.count)
            count_of.emplace("count", *d_layout.count, d_layout.header_bytes);
        if (d_layout.time)
            clock.emplace(*d_layout.time, d_layout, info);
        if (!index_of && !count_of && !clock)
            return packets;

        std::vector<unsigned char> header(d_layout.header_bytes);
        int64_t next = 0;
        for (int64_t packet = 0; packet < packets; ++packet) {
            d_packets->read({ packet * d_layout.bytes, d_layout.header_bytes },
                            header.data());
            const int64_t slot =
                index_of ? slot_of((*index_of)(header.data()), packet, next) : next;
            if (slot > next)
                d_runs.push_back({ slot, packet });
            if (count_of)
                check_count((*count_of)(header.data()), packet, slot % d_per_record);
            const int64_t record = slot / d_per_record;
            if (clock && record * d_per_record >= next)
                clock->stamp(
                    header.data(), packet, record * d_record_bytes / d_frame_bytes);
            next = slot + 1;
        }
        require(next - packets <= std::max(packets / 4, d_per_record),
                "by their index, {} of {} packets are missing; check the offset and type "
                "of index",
                next - packets,
                next);
        if (clock)
            clock->finish();
        return next;
    }

    //! The first from \p next on that has this index.
    int64_t slot_of(long double index, int64_t packet, int64_t next) const
    {
        require(index >= 0 && index < d_per_record,
                "packet {} has the index {:g}, but a pulse has {}; the file is damaged "
                "there, or header_bytes or the packets' bytes or index are wrong",
                packet,
                static_cast<double>(index),
                d_per_record);
        return next + floor_mod(static_cast<int64_t>(index) - next, d_per_record);
    }

    void check_count(long double count, int64_t packet, int64_t index) const
    {
        const int64_t bytes = payload_of(index);
        require(
            count * d_sample_bytes == bytes || count * d_frame_bytes == bytes,
            "packet {} says that it has {:g} samples, where the description makes it "
            "{}; check header_bytes, the packets' bytes and count, and a pulse's samples",
            packet,
            static_cast<double>(count),
            bytes / d_sample_bytes);
    }

    std::unique_ptr<capture_bytes> d_packets;
    packet_layout d_layout;
    int64_t d_per_record;
    int64_t d_sample_bytes;
    int64_t d_frame_bytes;
    int64_t d_capacity = 0; //!< Bytes of samples that a packet has room for
    int64_t d_record_bytes = 0;
    int64_t d_records = 0;
    std::vector<run> d_runs{ { 0, 0 } }; //!< And one more, where the packets end
};

} // namespace

std::unique_ptr<capture_bytes> payloads_of(std::unique_ptr<capture_bytes> packets,
                                           const capture_options& options,
                                           int64_t sample_bytes,
                                           capture_info& info)
{
    return std::make_unique<packet_payloads>(std::move(packets),
                                             options.packets.value_or(packet_layout{}),
                                             options.chirp_samples,
                                             sample_bytes,
                                             info);
}

} // namespace gr::sar::io
