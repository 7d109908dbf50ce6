"""Read and write users' files: JSON, profiles, and writes that are whole or do not happen."""
