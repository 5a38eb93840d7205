"""What a question study's report says."""
