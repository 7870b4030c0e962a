// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/backend.h>
#include <gnuradio/sar/item_type.h>
#include <gnuradio/sar/types.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace gr::sar {

enum class susan_mode {
    despeckle, //!< Averages intensity among pixels of a like local mean; keeps points
    smooth,    //!< Averages among pixels of a like value
    edges,     //!< The response to edges
    corners    //!< The response to corners, and a list of its peaks
};

template <>
struct names<susan_mode> {
    static constexpr auto what = "mode";
    static constexpr std::array list{ "despeckle", "smooth", "edges", "corners" };
};

//! How a real number stands for a complex pixel z.
enum class pixel_scale {
    intensity, //!< |z|^2
    amplitude, //!< |z|
    db         //!< 10 log10 |z|^2
};

template <>
struct names<pixel_scale> {
    static constexpr auto what = "scale";
    static constexpr std::array list{ "intensity", "amplitude", "db" };
};

struct susan_options {
    static constexpr int max_radius = 9;

    susan_mode mode = susan_mode::despeckle;

    //! The scale of the threshold and of a filtered image. By default it is a float
    //! input's own. For complex input it is intensity to despeckle, and otherwise dB.
    std::optional<pixel_scale> scale;

    //! What float input holds. By default `scale`, or failing that intensity.
    std::optional<pixel_scale> input_scale;

    //! Despeckling and smoothing use the square of side 2 radius + 1, edges the offsets
    //! with a^2 + b^2 <= radius^2 + 1, and corners those with a^2 + b^2 < radius^2.
    int radius = 3;

    //! How far apart two pixels may be and still be alike. To despeckle it is the natural
    //! logarithm of a ratio of intensities, by default 1.5. Otherwise it is a difference:
    //! by default 5 in dB, and on other scales 32 for corners and 20 for the rest.
    std::optional<double> threshold;

    //! The response is how far the count of like pixels falls short of this. By default
    //! it is 3/4 of the mask for edges and 2/5 for corners.
    std::optional<double> geometric_threshold;

    int edge = 3; //!< The response is 0 within this many pixels of the border
    std::optional<int64_t> max_corners; //!< Only so many of the strongest are kept

    std::optional<double> sigma; //!< Of the weights over distance; by default the radius

    //! Despeckling keeps a pixel that is this many times its result, or this many times
    //! the mean of each side of its window.
    double point_ratio = 20;

    sar::backend backend = backend::automatic;
    int threads = 0;    //!< 0 is OpenMP's default
    int strip_rows = 0; //!< 0 chooses. It never changes a result
    int device = 0;     //!< The GPU's number
};

struct corner {
    int row;
    int col;
    float score;
};

//! Some rows of an image's result, and the rows of the image that they depend on.
struct susan_strip {
    int rows; //!< Of the whole image
    int cols;
    row_range output;
    row_range input;
};

/*!
 * \brief The SUSAN filters of Smith and Brady, a strip of an image at a time.
 *
 * Borders are mirrored. A pixel that is NaN, infinite or a complex zero is a gap, and so
 * is any zero intensity to the two modes that average, and a negative one to despeckling.
 * A gap has no effect on its neighbours. Averaging leaves it as it is, and its response
 * is NaN if it is NaN and otherwise 0.
 */
class SAR_API susan_engine
{
public:
    //! Throws std::invalid_argument on an unusable option.
    static std::unique_ptr<susan_engine>
    make(item_type type, const susan_options& options, warning_handler warn = {});

    virtual ~susan_engine() = default;

    //! The options in use, with every default but `max_corners` filled in.
    virtual const susan_options& options() const = 0;

    //! An empty one goes back to its default. If it throws, nothing has changed.
    virtual void set_thresholds(std::optional<double> threshold,
                                std::optional<double> geometric_threshold) = 0;

    //! The strip of an image whose output starts at \p first_row.
    virtual susan_strip strip_at(int first_row, int rows, int cols) const = 0;

    //! \p in holds the strip's input rows, with two floats to a complex pixel. \p out
    //! gets its output rows, and may be null if only the corners are wanted.
    virtual void filter(const susan_strip& strip, const float* in, float* out) = 0;

    //! The same for every strip of an image, overlapping a GPU's copies with its work.
    //! With the cuda back end either pointer may be to the device. It lists corners only
    //! if \p out is null. \p between_strips may throw to give up.
    virtual void filter_image(const float* in,
                              int rows,
                              int cols,
                              float* out,
                              const std::function<void()>& between_strips = {});

    //! The corners found since the last call: strongest first, then by row and column.
    virtual std::vector<corner> take_corners() = 0;
};

} // namespace gr::sar
