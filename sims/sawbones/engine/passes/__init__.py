"""Rewrites of a lowered program that make it cheaper to run."""
