"""What people add to a study: blind labels and adjudications."""
