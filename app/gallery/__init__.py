"""The use cases: enrol, identify, calibrate, train, erase. Nothing here knows HTTP."""
