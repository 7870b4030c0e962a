// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/require.h"
#include "io/npy.h"
#include "io/picture.h"
#include "io/sidecar.h"

namespace gr::sar {
namespace {

bool is_picture(const io::path& path, const stretch& levels)
{
    const std::string extension = io::extension_of(path);
    require(extension == ".npy" || extension == ".png",
            "{}: unknown kind of output; end its name in .npy or .png",
            path.string());
    require(levels.black >= 0 && levels.black < levels.white && levels.white <= 100,
            "the stretch must be two rising percentiles from 0 to 100, not {} and {}",
            levels.black,
            levels.white);
    return extension == ".png";
}

} // namespace

void check_image_path(const io::path& path, const stretch& levels)
{
    const bool picture = is_picture(path, levels);
    const io::pending_file trial(path);
    if (!picture)
        const io::pending_file sidecar_trial(io::sidecar_of(path));
}

void save_image(const io::path& path, const image& formed, const stretch& levels)
{
    const grid& pixels = formed.info.grid;
    require(formed.pixels.size() == pixels.size(),
            "{}: the image has {} pixels, but its grid has {}",
            path.string(),
            formed.pixels.size(),
            pixels.size());
    const bool picture = is_picture(path, levels);
    io::pending_file out(path);
    if (picture) {
        io::write_png(out, formed, levels);
        out.commit();
        return;
    }
    io::pending_file sidecar(io::sidecar_of(path));
    io::write_npy(out, formed.pixels, pixels.rows(), pixels.cols());
    io::write_sidecar(sidecar, formed.info);
    out.finish();
    sidecar.finish();
    // A kill between the two must not leave partial pixels beside "complete".
    (formed.info.complete ? out : sidecar).commit();
    (formed.info.complete ? sidecar : out).commit();
}

image_info load_image_info(const io::path& path)
{
    io::open_to_read(path); // A missing image is the better thing to report
    require(io::extension_of(path) == ".npy",
            "{}: only .npy images can be read; form one with that ending",
            path.string());
    return io::read_sidecar(io::sidecar_of(path));
}

image load_image(const io::path& path)
{
    const image_info info = load_image_info(path);
    return { info, io::read_npy(path, info.grid.rows(), info.grid.cols()) };
}

} // namespace gr::sar
