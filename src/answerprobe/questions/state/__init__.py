"""A question study's entries, and the state of each slot that follows from them."""
