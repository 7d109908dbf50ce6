"""Stage 2: read a picture into a Detection, and track Detections into a World. Each edition has a folder."""
