"""What tests and scripts share: ground truth, desktops of our own, and drawn pictures."""
