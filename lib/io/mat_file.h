// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/files.h"

#include <complex>
#include <vector>

struct matvar_t;

namespace gr::sar::io {

//! A numeric array of a MAT file, column-major.
struct mat_array {
    size_t rows = 0;
    std::vector<std::complex<double>> values;
};

//! One struct of a MAT file. Errors give the cause alone; the caller names the file.
class mat_struct
{
public:
    mat_struct(const path& name, const char* variable);

    //! \p field may reach into an inner struct, as in "af.r_correct".
    mat_array array(const std::string& field) const;

private:
    std::unique_ptr<matvar_t, void (*)(matvar_t*)> d_variable;
};

} // namespace gr::sar::io
