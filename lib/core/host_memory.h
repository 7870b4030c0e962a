// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Large arrays in ordinary memory, which one core is too slow to copy or even to touch.

#include <gnuradio/sar/types.h>

#include <vector>

namespace gr::sar {

//! What a block or a GPU's queue gives to its copies. Others work at the same time.
int block_copy_threads();

//! The same for a block that hands on this much of a radio's stream, as several do.
int relay_threads(size_t bytes);

//! memcpy() on up to team_size(threads) threads.
void parallel_copy(const void* from, size_t bytes, void* to, int threads);

//! Reserves room for \p count pixels, and maps it in huge pages on several threads.
void reserve_pixels(std::vector<complex>& pixels, size_t count);
std::vector<complex> zero_pixels(size_t count);

//! Left alone, these pages would fault in one by one when they are first written. Their
//! contents do not change.
void map_now(void* memory, size_t bytes);

} // namespace gr::sar
