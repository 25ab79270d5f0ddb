"""Asking for gradients, and making several operations one node of the graph."""
