"""Errors of layers and models, each led back to the line that caused it."""

from . import (
    attention,
    checkpoints,
    classes,
    cuts,
    embeddings,
    graphs,
    linear,
    losses,
    norms,
    overwrites,
    recurrent,
    skips,
    squeezes,
    windows,
)

RULES = (
    *classes.RULES,
    *checkpoints.RULES,
    *squeezes.RULES,
    *recurrent.RULES,
    *attention.RULES,
    *windows.RULES,
    *norms.RULES,
    *embeddings.RULES,
    *linear.RULES,
    *losses.RULES,
    *skips.RULES,
    *graphs.RULES,
    *overwrites.RULES,
    *cuts.RULES,
)
