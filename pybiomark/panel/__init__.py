"""The locked model and its file format."""
