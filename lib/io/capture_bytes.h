// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The bytes that hold a capture's samples: a file, several in a row, or packets'
// payloads.

#include "io/file_bytes.h"

#include <algorithm>
#include <functional>
#include <mutex>

namespace gr::sar::io {

class capture_bytes
{
public:
    virtual ~capture_bytes() = default;

    virtual int64_t size() const = 0;

    //! Any thread may call it.
    virtual void read(byte_range wanted, unsigned char* out) const = 0;
};

//! These refuse a file that is empty or is a container. The first leaves its header in,
//! and its caller names it. The second leaves out the header of each.
std::unique_ptr<capture_bytes> bytes_of(file_bytes data, int64_t header_bytes);
std::unique_ptr<capture_bytes> joined_bytes(const std::vector<path>& names,
                                            int64_t header_bytes);

//! Files that follow one another. Only the latest stays open, as there may be thousands.
template <class Opened>
class file_sequence
{
public:
    using opener = std::function<std::shared_ptr<const Opened>(size_t number)>;

    explicit file_sequence(opener open) : d_open(std::move(open)) {}

    void append(int64_t length) { d_ends.push_back(size() + length); }
    int64_t size() const { return d_ends.empty() ? 0 : d_ends.back(); }

    //! Calls \p read with each file that has some of these items, the first that it has,
    //! and how many.
    template <class Read>
    void visit(int64_t first, int64_t count, Read read) const
    {
        for (const int64_t end = first + count; first < end;) {
            const size_t number =
                std::upper_bound(d_ends.begin(), d_ends.end(), first) - d_ends.begin();
            const int64_t part = std::min(end, d_ends.at(number)) - first;
            read(*opened(number), first - (number > 0 ? d_ends[number - 1] : 0), part);
            first += part;
        }
    }

private:
    std::shared_ptr<const Opened> opened(size_t number) const
    {
        const std::lock_guard lock(d_mutex);
        if (!d_latest || d_latest_number != number) {
            d_latest = d_open(number);
            d_latest_number = number;
        }
        return d_latest;
    }

    opener d_open;
    std::vector<int64_t> d_ends;
    mutable std::mutex d_mutex;
    mutable std::shared_ptr<const Opened> d_latest;
    mutable size_t d_latest_number = 0;
};

} // namespace gr::sar::io
