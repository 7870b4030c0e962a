// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/framing/scrolling.h"
#include "core/require.h"

#include <algorithm>
#include <cstring>

namespace gr::sar {

void require_scrollable(const grid& pixels)
{
    require(pixels.surface() == surface::plane &&
                length(cross(pixels.row_step(), pixels.col_step())) > 0,
            "a strip needs a flat grid, with two steps in different directions");
}

pixel_shift nearest_shift(const grid& pixels, vec3 travel)
{
    const vec3 normal = cross(pixels.row_step(), pixels.col_step());
    const double area_squared = dot(normal, normal);
    return { std::llround(dot(cross(travel, pixels.col_step()), normal) / area_squared),
             std::llround(dot(cross(pixels.row_step(), travel), normal) / area_squared) };
}

grid shifted(const grid& pixels, pixel_shift by)
{
    const vec3 origin = pixels.origin() +
                        static_cast<double>(by.rows) * pixels.row_step() +
                        static_cast<double>(by.cols) * pixels.col_step();
    return { origin, pixels.row_step(), pixels.col_step(), pixels.rows(), pixels.cols() };
}

void shift(std::vector<complex>& image, const grid& pixels, pixel_shift by)
{
    const int64_t rows = pixels.rows();
    const int64_t cols = pixels.cols();
    const int64_t kept_cols = cols - std::abs(by.cols);
    const int64_t first_col = std::max<int64_t>(-by.cols, 0);
    for (int64_t done = 0; done < rows; ++done) {
        // In the order that reads each row before it is overwritten.
        const int64_t row = by.rows >= 0 ? done : rows - 1 - done;
        const int64_t from = row + by.rows;
        complex* to = &image[row * cols];
        if (from < 0 || from >= rows || kept_cols <= 0) {
            std::fill_n(to, cols, complex());
            continue;
        }
        std::memmove(to + first_col,
                     &image[from * cols + first_col + by.cols],
                     kept_cols * sizeof(complex));
        std::fill_n(by.cols > 0 ? to + kept_cols : to, cols - kept_cols, complex());
    }
}

} // namespace gr::sar
