"""Work that goes on over many frames: live reading, scanning and searching."""
