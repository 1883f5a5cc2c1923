"""What a rule's author touches."""
