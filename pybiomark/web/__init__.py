"""The classification web page."""
