// SPDX-License-Identifier: GPL-3.0-or-later

// The discrete Fourier transform as it is defined, in double.

#include "core/fft/batch_fft.h"

#include <vector>

namespace gr::sar {
namespace {

class reference_fft final : public batch_fft
{
public:
    reference_fft(size_t length, size_t rows) : d_length(length), d_data(length * rows) {}

    complex* data() override { return d_data.data(); }

    void run(int rows, direction sign) override
    {
        std::vector<std::complex<double>> roots(d_length);
        for (size_t n = 0; n < d_length; ++n)
            roots[n] = std::polar(1.0,
                                  sign * 2 * pi * static_cast<double>(n) /
                                      static_cast<double>(d_length));
        for (int r = 0; r < rows; ++r) {
            complex* row = &d_data[r * d_length];
            const std::vector<std::complex<double>> input(row, row + d_length);
            for (size_t k = 0; k < d_length; ++k) {
                std::complex<double> sum;
                for (size_t n = 0; n < d_length; ++n)
                    sum += input[n] * roots[n * k % d_length];
                row[k] = complex(sum);
            }
        }
    }

private:
    size_t d_length;
    std::vector<complex> d_data;
};

} // namespace

std::unique_ptr<batch_fft> make_reference_fft(int length, int rows)
{
    return std::make_unique<reference_fft>(length, rows);
}

} // namespace gr::sar
