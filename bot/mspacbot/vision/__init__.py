"""Colour segmentation and template matching that editions share."""
