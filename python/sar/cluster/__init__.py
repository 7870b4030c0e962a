# SPDX-License-Identifier: GPL-3.0-or-later
"""Where jobs run: in this process, or on the workers of a Dask cluster."""

from .pool import JOB_FAILURES, Pool, describe_failure, open_pool

__all__ = ["JOB_FAILURES", "Pool", "describe_failure", "open_pool"]
