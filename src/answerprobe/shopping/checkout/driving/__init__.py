"""Make the runs. Only this package, the agents and the checks touch a browser."""
