// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/resampling/scene.h"

#include <algorithm>
#include <utility>

namespace gr::sar::resampling {

/*!
 * \brief The input rows that are still needed, in one piece of memory that they slide
 * through.
 *
 * \p Memory has a type `buffer` with data() and size(), allocate(pixels) and
 * copy(to, from, pixels).
 */
template <class Memory>
class row_window
{
public:
    explicit row_window(Memory memory = {}) : d_memory(memory) {}

    void begin(int rows, int pitch)
    {
        d_rows = rows;
        d_pitch = pitch;
        d_top = d_seen_rows = 0;
        d_filled = 0;
    }

    //! Forgets the rows before these, and makes room for them. `first` may not go back.
    void hold(row_range rows)
    {
        d_seen_rows = std::max(d_seen_rows, rows.first);
        d_filled = std::max(d_filled, pixels_in(rows.first));
        const size_t end = std::max(d_filled, pixels_in(rows.end));
        if (end - pixels_in(d_top) <= d_buffer.size())
            return;

        const size_t kept = d_filled - pixels_in(rows.first);
        const size_t needed = end - pixels_in(rows.first);
        const parts<float>* from = kept > 0 ? view().row(rows.first) : nullptr;
        typename Memory::buffer old;
        // With twice the room moves are rare, and never overlap.
        if (2 * needed > d_buffer.size())
            old = std::exchange(d_buffer,
                                d_memory.allocate(std::min(
                                    5 * needed / 2, pixels_in(d_rows - rows.first))));
        if (kept > 0)
            d_memory.copy(d_buffer.data(), from, kept);
        d_top = rows.first;
    }

    //! Where to put the next \p count pixels of the rows that it holds.
    parts<float>* append(size_t count)
    {
        d_filled += count;
        return d_buffer.data() + (d_filled - count - pixels_in(d_top));
    }

    //! The rows that have been filled since the last call.
    row_range take_new_rows()
    {
        return { std::exchange(d_seen_rows, end_row()), end_row() };
    }

    rows_view view() { return { d_buffer.data(), { d_top, end_row() }, d_pitch }; }

private:
    int end_row() const { return static_cast<int>(d_filled / d_pitch); }
    size_t pixels_in(int rows) const { return static_cast<size_t>(rows) * d_pitch; }

    Memory d_memory;
    typename Memory::buffer d_buffer;
    int d_rows = 0;
    int d_pitch = 1;
    int d_top = 0; //!< The row at the start of the buffer
    int d_seen_rows = 0;
    size_t d_filled = 0; //!< In pixels from the start of the image
};

} // namespace gr::sar::resampling
