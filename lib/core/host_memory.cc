// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/host_memory.h"

#include "core/parallel.h"
#include "core/portable.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>

namespace gr::sar {

namespace {
constexpr size_t huge_page = 1 << 21;
} // namespace

int block_copy_threads() { return std::clamp(team_size(0) / 2, 1, 8); }

int relay_threads(size_t bytes)
{
    return bytes < 1 << 19 ? 1 : divide_up(block_copy_threads(), 2);
}

void parallel_copy(const void* from, size_t bytes, void* to, int threads)
{
    // Less than this is copied sooner than another thread wakes.
    constexpr size_t share = 1 << 18;
    const auto shares = static_cast<int>(divide_up(bytes, share));
    parallel_for(shares, bytes < 2 * share ? 1 : threads, [=](int n) {
        const size_t first = n * share;
        std::memcpy(static_cast<char*>(to) + first,
                    static_cast<const char*>(from) + first,
                    std::min(share, bytes - first));
    });
}

void reserve_pixels(std::vector<complex>& pixels, size_t count)
{

    if (count <= pixels.capacity())
        return;
    pixels.reserve(count);
    void* first = pixels.data() + pixels.size();
    size_t bytes = (count - pixels.size()) * sizeof(complex);
    if (!std::align(huge_page, huge_page, first, bytes))
        return;
    madvise(first, bytes / huge_page * huge_page, MADV_HUGEPAGE);
    map_now(first, bytes);
}

std::vector<complex> zero_pixels(size_t count)
{
    std::vector<complex> pixels;
    reserve_pixels(pixels, count);
    pixels.resize(count);
    return pixels;
}

void map_now([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes)
{
#ifdef MADV_POPULATE_WRITE // A kernel before 5.14 refuses, and only that time is lost.
    const auto page = static_cast<size_t>(getpagesize());
    if (!std::align(page, page, memory, bytes))
        return;
    const int threads = bytes > 4 * huge_page ? block_copy_threads() : 1;
    parallel_for(static_cast<int>(divide_up(bytes, huge_page)), threads, [=](int n) {
        const size_t done = n * huge_page;
        madvise(static_cast<char*>(memory) + done,
                std::min(huge_page, bytes - done),
                MADV_POPULATE_WRITE);
    });
#endif
}

} // namespace gr::sar
