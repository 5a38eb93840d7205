"""How a text is read before any fact is looked at: markup, words, layout and numerals."""
