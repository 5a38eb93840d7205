"""A checkout study's findings as a document, and its runs as the exhibits behind them."""
