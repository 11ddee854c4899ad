"""From bytes to feature vectors: decoding, detection, tracking, alignment and features."""
