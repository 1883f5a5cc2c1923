"""What a run found: estimates, distributions and metrics."""
