"""Slots become archived attempts, by calls or by import."""
