"""Compares the methods, and the usual baselines, on labelled faces. Nothing is stored or sent anywhere."""
