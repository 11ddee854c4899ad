"""The face routes of CompreFace and of DeepStack / CodeProject.AI, which recorders already speak."""
