// SPDX-License-Identifier: GPL-3.0-or-later

// The maths as it is written, in double precision.

#include "core/address.h"
#include "core/resampling/host_interpolator.h"

namespace gr::sar::resampling {
namespace {

using exact = std::complex<double>;

class reference_interpolator final : public host_interpolator
{
public:
    void resample(const strip_view& strip) override
    {
        const scene& given = planned().scene();
        size_t i = 0;
        for (int row = 0; row < strip.rows; ++row) {
            for (int col = 0; col < strip.cols; ++col, ++i) {
                strip.out[i] = given.fill;
                if (given.has_value_at(strip.y[i], strip.x[i])) {
                    const complex value(value_at(strip.y[i], strip.x[i], col));
                    strip.out[i] = { value.real(), value.imag() };
                }
            }
        }
    }

private:
    exact value_at(double y, double x, int output_col)
    {
        const scene& given = planned().scene();
        const double m = given.az.anchor(y);
        const double n = given.rg.anchor(x);
        const auto az_weights = planned().az_kernel().at(y - m);
        const auto rg_weights = planned().rg_kernel().at(x - n);
        const double doppler = given.doppler_at(y, x);

        exact sum = 0;
        for (int a = 0; a < given.az.taps; ++a) {
            const int row = static_cast<int>(m) - given.az.lead() + a;
            exact line = 0;
            for (int b = 0; b < given.rg.taps; ++b)
                line += rg_weights[b] *
                        baseband(row, static_cast<int>(n) - given.rg.lead() + b);
            sum += az_weights[a] * phasor(doppler * (y - row)) * line;
        }
        return sum * phasor(given.carrier_at(y, x) + given.flattening_at(x, output_col));
    }

    //! An input pixel without its carrier.
    exact baseband(int row, int col)
    {
        const scene& given = planned().scene();
        row = address(given.az.address, row, given.az.length);
        col = address(given.rg.address, col, given.rg.length);
        if (row == outside_image || col == outside_image)
            return 0;
        const exact pixel(input().row(row)[col].x, input().row(row)[col].y);
        return given.has_carrier() ? pixel * phasor(-given.carrier_at(row, col)) : pixel;
    }
};

} // namespace

std::unique_ptr<interpolator> make_reference()
{
    return std::make_unique<reference_interpolator>();
}

} // namespace gr::sar::resampling
