// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/require.h"
#include "stream/image_queue.h"
#include "stream/image_writer.h"
#include <gnuradio/sar/interferogram.h>

#include <algorithm>

namespace gr::sar {
namespace {

class interferogram_impl final : public interferogram
{
public:
    explicit interferogram_impl(const interferogram_options& options)
        : gr::block("interferogram", ports(2), ports(1)), d_options(options)
    {
        validate(options);
    }

private:
    bool wants(int port) override { return d_inputs.at(port).size() == 0; }

    size_t take(const input_span& in) override
    {
        const size_t count = d_inputs.at(in.port).pass(in);
        d_inputs.at(in.port).store(in.samples, count);
        pair_up();
        require_partner(in.port);
        return count;
    }

    void port_ended(int port) override
    {
        d_inputs.at(port).finish();
        require_partner(1 - port);
    }

    void pair_up()
    {
        auto& [reference, secondary] = d_inputs;
        while (reference.size() > 0 && secondary.size() > 0) {
            if (!d_former || d_former->wanted() == 0) {
                d_former = std::make_unique<interferogram_former>(
                    reference.take_image(), secondary.take_image(), d_options);
                d_writer.begin(d_former->info());
                ++d_pairs;
            }
            const size_t count =
                std::min({ reference.size(), secondary.size(), d_former->wanted() });
            std::vector<complex> rows;
            d_former->add(reference.take(count), secondary.take(count), count, rows);
            d_writer.add(std::move(rows));
        }
    }

    void require_partner(int port) const
    {
        require(!d_inputs.at(port).has_image() || !has_ended(1 - port),
                "image {} of the {} input has no partner; "
                "give both inputs the same number of images",
                d_pairs + 1,
                port == 0 ? "reference" : "secondary");
    }

    bool has_output() override { return d_writer.has_output(); }
    size_t give(output_span& out) override { return d_writer.write(out); }

    interferogram_options d_options;
    std::array<image_queue<complex>, 2> d_inputs;
    std::unique_ptr<interferogram_former> d_former;
    image_writer<complex> d_writer;
    int64_t d_pairs = 0;
};

} // namespace

interferogram::sptr interferogram::make(const interferogram_options& options)
{
    return gnuradio::make_block_sptr<interferogram_impl>(options);
}

} // namespace gr::sar
