"""Answers as words, terminal text, charts and notebook output."""
