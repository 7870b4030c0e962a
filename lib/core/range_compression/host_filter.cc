// SPDX-License-Identifier: GPL-3.0-or-later

// The filter of the CPU and reference back ends, which differ in their transforms.

#include "core/range_compression/batch_filter.h"
#include "core/rows.h"

namespace gr::sar {
namespace {

class host_filter final : public batch_filter
{
public:
    host_filter(backend resolved,
                const filter_shape& shape,
                std::vector<complex> response,
                int rows)
        : d_shape(shape),
          d_response(std::move(response)),
          d_forward(
              batch_fft::make(resolved, shape.forward_length, rows * shape.channels)),
          d_inverse(batch_fft::make(resolved, shape.inverse_length, rows))
    {
    }

    complex* input(int row, int channel) override
    {
        return d_forward->data() + static_cast<size_t>(d_shape.forward_length) *
                                       (row * d_shape.channels + channel);
    }

    void start(int rows) override
    {
        for (int row = 0; row < rows; ++row)
            for (int channel = 0; channel < d_shape.channels; ++channel)
                std::fill(input(row, channel) + d_shape.samples,
                          input(row, channel) + d_shape.forward_length,
                          complex());
        d_forward->run(rows * d_shape.channels, batch_fft::forward);
        for (int row = 0; row < rows; ++row)
            multiply(row);
        d_inverse->run(rows, batch_fft::inverse);
    }

    complex* output(int row) override
    {
        return d_inverse->data() + static_cast<size_t>(d_shape.inverse_length) * row;
    }

private:
    void multiply(int row)
    {
        complex* spectrum = input(row, 0);
        if (d_shape.channels == 2)
            rows::multiply_by_conjugate(spectrum, input(row, 1), d_shape.forward_length);
        // In runs of places whose sources are neighbours too.
        const int length = d_shape.inverse_length;
        for (int place = 0; place < length;) {
            const int source = d_shape.source_of(place);
            const int count = std::min((place < length / 2 ? length / 2 : length) - place,
                                       d_shape.forward_length - source);
            rows::multiply(
                spectrum + source, &d_response[place], count, output(row) + place);
            place += count;
        }
    }

    filter_shape d_shape;
    std::vector<complex> d_response;
    std::unique_ptr<batch_fft> d_forward;
    std::unique_ptr<batch_fft> d_inverse;
};

} // namespace

std::unique_ptr<batch_filter> make_host_filter(backend resolved,
                                               const filter_shape& shape,
                                               const std::vector<complex>& response,
                                               int rows)
{
    return std::make_unique<host_filter>(resolved, shape, response, rows);
}

} // namespace gr::sar
