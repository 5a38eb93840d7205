"""One call to a model: litellm, the recording transport, retries, pacing and the budget.

Nothing is imported here, since commands that send nothing must not load litellm or aiohttp.
"""
