"""facehull: set-based face identification."""

import os

# These libraries report usage by default, and read the switch as they are imported.
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_DISABLE_XET", "1")  # plain HTTP is quicker for 11 MB, and leaves no cache or log
