"""Exports JetStream's use of its disk."""

import math

from prometheus_client import Gauge

from inktable.infra.store.quota import Quota

USED = Gauge("inktable_storage_used_bytes", "What one copy of JetStream's data takes.")
LIMIT = Gauge("inktable_storage_limit_bytes", "What one copy of JetStream's data could take, or NaN if unknown.")


def export_storage(quota: Quota) -> None:
    USED.set_function(lambda: quota.used_bytes)
    LIMIT.set_function(lambda: math.nan if quota.limit_bytes == math.inf else quota.limit_bytes)
