"""Prometheus metrics. Labels come from fixed sets, so they never hold a name."""

from prometheus_client import Counter, Histogram

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)

STAGE = Histogram("facehull_stage_seconds", "Time per call of a pipeline stage", ["stage"], buckets=_SECONDS)
REQUESTS = Histogram("facehull_request_seconds", "Time per request", ["method", "route", "status"], buckets=_SECONDS)
DECISIONS = Counter("facehull_decisions", "People answered for", ["decision"])
DROPPED_FRAMES = Counter("facehull_stream_dropped_frames", "Live frames dropped because the stream fell behind")
