"""What leaves an audit: approved copies, packets, replies, the report and the tables."""
