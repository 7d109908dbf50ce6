"""Read rule files and FCL files into rule bases."""
