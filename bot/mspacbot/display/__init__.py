"""What people look at: the overlay, the live view, videos, plots and progress."""
