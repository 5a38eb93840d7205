"""A document becomes text, Markdown or HTML, and rows become sheets."""
