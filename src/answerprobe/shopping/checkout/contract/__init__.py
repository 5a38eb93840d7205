"""What a checkout study registers. Nothing here loads a browser."""
