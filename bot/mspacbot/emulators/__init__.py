"""Launch or find an emulator, and connect to it: pictures come in, and the stick goes out."""
