"""Publish to the broker, and describe the values to Home Assistant."""
