"""The `sawbones` command."""
