// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The JSON that says where an image is and what went into it. It lies beside a .npy file,
// and inside a GeoTIFF or an ENVI header.

#include "io/files.h"
#include <gnuradio/sar/image_file.h>

namespace gr::sar::io {

//! One object with none inside it, on one line if \p indent is negative.
std::string to_json(const image_info& info, int indent);

//! \p name is for errors.
image_info from_json(const std::string& text, const path& name);

//! Adds what the file's values will be.
image_info as_stored(image_info info, item_type type, const save_options& options);

path sidecar_of(path image);

//! The same, but it refuses a name that some other JSON file has.
path sidecar_to_write(const path& image);

//! That of the file that a link leads to, if it has one.
path sidecar_to_read(const path& image);
image_info read_sidecar(const path& name);

//! Commits both, so that a kill in between leaves no partial pixels marked complete.
//! Each of the pixels' names gets the \p text, so that none describes the old ones.
void commit_with_sidecar(pending_file& pixels,
                         path (*sidecar_name)(const path&),
                         std::string_view text,
                         const image_info& info);

} // namespace gr::sar::io
