"""The questions that designers and GMs ask, built on `simulate`."""
