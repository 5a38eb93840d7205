"""The checkout method: a browser runs a whole buying task on a shop, behind a stop gate."""
