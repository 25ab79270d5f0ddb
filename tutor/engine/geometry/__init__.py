"""Shapes, strides and element sizes: all that can be said of a tensor without its data.

It loads nothing else of the engine, so pictures and the checker can use the engine's own rules.
"""
