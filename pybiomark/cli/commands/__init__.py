"""Each module here is a command: the function of the same name. Each imports its work late."""
