# SPDX-License-Identifier: GPL-3.0-or-later
configure_file(gr_sar.in ${PROJECT_BINARY_DIR}/bin/gr_sar @ONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/gr_sar TYPE BIN)
