"""Scenarios, and running them."""
