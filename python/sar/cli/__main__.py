# SPDX-License-Identifier: GPL-3.0-or-later
"""python3 -m gnuradio.sar.cli is gr_sar."""

import sys

from . import main

sys.exit(main())
