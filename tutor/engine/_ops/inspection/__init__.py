"""Asking a tensor about itself, and how it answers Python."""
