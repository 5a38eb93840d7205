"""Slots become archived attempts, by calls or by import.

Nothing is imported here: commands that send nothing must not load litellm or aiohttp.
"""
