"""Each operating system's windows, and private displays. Capture and keys are built on these."""
