"""The labs: settings that direct controls change, and the program that each setting stands for."""

from tensor_tutor.lessons.labs.broadcasting import BroadcastingLab
from tensor_tutor.lessons.labs.lab import Lab
from tensor_tutor.lessons.labs.reductions import ReductionsLab
from tensor_tutor.lessons.labs.strides import StridesLab
from tensor_tutor.lessons.labs.views import ViewLab

__all__ = ["LABS", "Lab"]

LABS: tuple[type[Lab], ...] = (StridesLab, ViewLab, BroadcastingLab, ReductionsLab)
