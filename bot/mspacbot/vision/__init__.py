"""Colour segmentation and template matching, for any game whose sprites move over a known backdrop."""
