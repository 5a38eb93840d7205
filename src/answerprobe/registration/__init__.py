"""Freeze a plan and compare it with a later one. The plan is any method's JSON data."""

from answerprobe.registration.compare import Outline, differences
from answerprobe.registration.freeze import Registration, registration_draft

__all__ = ["Outline", "Registration", "differences", "registration_draft"]
