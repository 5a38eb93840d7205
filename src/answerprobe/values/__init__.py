"""Text becomes typed values with offsets, which can be compared. Pure."""
