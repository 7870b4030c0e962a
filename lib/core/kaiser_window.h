// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

namespace gr::sar {

class kaiser_window
{
public:
    explicit kaiser_window(double beta);

    //! The window spans -1 to 1, and is 1 in the middle.
    double operator()(double place) const;

private:
    double d_beta;
    double d_peak;
};

} // namespace gr::sar
