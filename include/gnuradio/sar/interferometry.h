// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/image.h>

#include <array>
#include <vector>

namespace gr::sar {

//! With r the reference and s the secondary, and sums over one window of looks:
enum class pair_product {
    interferogram, //!< The mean of r conj(s)
    coherence      //!< sum(r conj(s)) / sqrt(sum(|r|^2) sum(|s|^2)), or 0 with no power
};

template <>
struct names<pair_product> {
    static constexpr auto what = "product";
    static constexpr std::array list{ "interferogram", "coherence" };
};

struct interferogram_options {
    std::array<int, 2> looks{ 1, 1 }; //!< The rows and columns that make one output pixel
    pair_product product = pair_product::interferogram;
};

//! Throws std::invalid_argument if they cannot work on any image.
SAR_API void validate(const interferogram_options& options);

/*!
 * \brief Multilooks the product of two aligned images, holding one row of sums.
 *
 * Windows do not overlap, and the last rows and columns are left out if they do not fill
 * one. Where either pixel has no data, being 0 or not finite, both count as 0.
 */
class SAR_API interferogram_former
{
public:
    //! Throws std::invalid_argument if the shapes differ or are smaller than a window.
    interferogram_former(const image_info& reference,
                         const image_info& secondary,
                         const interferogram_options& options);

    //! Of the output, whose pixels lie at the centres of their windows.
    const image_info& info() const { return d_info; }

    //! How many more pixels each image has.
    size_t wanted() const { return (d_input_rows - d_row) * d_input_cols - d_col; }

    //! Takes the next \p count pixels of both, and appends the rows that they complete.
    void add(const complex* reference,
             const complex* secondary,
             size_t count,
             std::vector<complex>& rows);

private:
    struct window_sums {
        std::complex<double> product;
        double reference_power = 0;
        double secondary_power = 0;
    };

    void add_to_row(const complex* reference, const complex* secondary, size_t count);
    complex result_of(const window_sums& sums) const;

    interferogram_options d_options;
    image_info d_info;
    size_t d_input_rows;
    size_t d_input_cols;
    size_t d_row = 0; //!< Of the next input pixel
    size_t d_col = 0;
    std::vector<window_sums> d_sums;
};

} // namespace gr::sar
