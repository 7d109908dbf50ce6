"""From single frames' evidence to a belief that lasts: the parts that the editions' trackers share."""
