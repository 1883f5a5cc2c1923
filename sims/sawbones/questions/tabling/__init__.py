"""The steps from a run to a table that one die rolls."""
