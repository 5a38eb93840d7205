"""One module for each wire format. Each `read` takes the JSON bodies of one attempt."""
