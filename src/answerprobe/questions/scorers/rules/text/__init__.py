"""Text facts: names, titles and other values that are words."""
