"""The frozen vocabulary that all other parts speak."""
