"""Study, question set and reference files become one frozen Plan."""
