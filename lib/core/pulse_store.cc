// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/parallel.h"
#include "core/require.h"
#include "core/widening.h"

#include <gnuradio/sar/pulse_store.h>

#include <algorithm>

namespace gr::sar {
namespace {

class resident_store final : public pulse_store
{
public:
    resident_store(pulse_batch whole, std::shared_ptr<const void> owner)
        : pulse_store(std::move(whole)), d_owner(std::move(owner))
    {
    }

private:
    std::shared_ptr<const void> d_owner;
};

template <class Item>
std::vector<Item> part_of(const std::vector<Item>& items, size_t first, size_t count)
{
    return { items.data() + first, items.data() + first + count };
}

} // namespace

int64_t final_count_of(const geometry& described)
{
    return std::max(described.pulses.empty() ? 0 : described.pulses.back().index + 1,
                    described.collection.expected_pulses.value_or(0));
}

pulse_store::sptr pulse_store::of(pulse_batch whole, std::shared_ptr<const void> owner)
{
    validate(whole);
    return std::make_shared<resident_store>(std::move(whole), std::move(owner));
}

pulse_store::sptr pulse_store::moved(const sptr& store,
                                     const std::vector<vec3>& offsets,
                                     const attributes& added)
{
    class moved_store final : public pulse_store
    {
    public:
        moved_store(pulse_batch whole, sptr source)
            : pulse_store(std::move(whole)), d_source(std::move(source))
        {
        }

        bool reads_in_parallel() const override { return d_source->reads_in_parallel(); }

    private:
        void read_stored(size_t first, size_t count, unsigned char* out) const override
        {
            d_source->read_stored(first, count, out);
        }

        sptr d_source;
    };

    require(offsets.size() == store->size(),
            "there are {} positions for {} pulses",
            offsets.size(),
            store->size());
    pulse_batch whole = store->d_whole;
    for (size_t n = 0; n < offsets.size(); ++n)
        whole.geometry.pulses[n] = sar::moved(whole.geometry.pulses[n], offsets[n]);
    for (const auto& [key, text] : added)
        whole.geometry.collection.attributes[key] = text;
    return std::make_shared<moved_store>(std::move(whole), store);
}

pulse_store::pulse_store(pulse_batch whole) : d_whole(std::move(whole))
{
    validate(d_whole.geometry);
}

void pulse_store::read_stored(size_t /*first*/,
                              size_t /*count*/,
                              unsigned char* /*out*/) const
{
    throw std::logic_error("a store needs its samples, or a way to read them");
}

pulse_batch pulse_store::read(size_t first, size_t count, void* memory, int threads) const
{
    require(first <= size() && count <= size() - first,
            "there are no {} pulses from {} on, as the store has {}",
            count,
            first,
            size());
    pulse_batch part{ { geometry().collection, part_of(geometry().pulses, first, count) },
                      d_whole.polarization,
                      memory,
                      encoding(),
                      d_whole.device,
                      {},
                      first + count == size() ? d_whole.final_count : std::nullopt };
    if (!d_whole.scalings.empty())
        part.scalings = part_of(d_whole.scalings, first, count);
    if (is_resident()) {
        part.samples = static_cast<const char*>(d_whole.samples) + first * pulse_bytes();
        return part;
    }

    // Enough for a read to be worth its system call, and few enough to share out evenly.
    const size_t per_read = std::max<size_t>((1 << 19) / pulse_bytes(), 1);
    parallel_for(static_cast<int>(divide_up(count, per_read)),
                 reads_in_parallel() ? threads : 1,
                 [&](int n) {
                     const size_t done = n * per_read;
                     read_stored(first + done,
                                 std::min(per_read, count - done),
                                 static_cast<unsigned char*>(memory) +
                                     done * pulse_bytes());
                 });
    return part;
}

} // namespace gr::sar
