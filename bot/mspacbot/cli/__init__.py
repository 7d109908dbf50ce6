"""The command line. Each command has a file, which only wires together code from the other folders."""
