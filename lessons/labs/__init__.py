"""The labs: settings that direct controls change, and the program that each setting stands for."""

from lessons.labs.broadcasting import BroadcastingLab
from lessons.labs.lab import Lab
from lessons.labs.reductions import ReductionsLab
from lessons.labs.strides import StridesLab
from lessons.labs.views import ViewLab

__all__ = ["LABS", "Lab"]

LABS: tuple[type[Lab], ...] = (StridesLab, ViewLab, BroadcastingLab, ReductionsLab)
