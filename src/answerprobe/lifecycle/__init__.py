"""What every method shares: its state, and how it is registered, amended, bundled and verified."""
