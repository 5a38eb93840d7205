"""Conditions become request options, and response bytes become a Reading."""

from answerprobe.providers.faults import Fault, diagnose
from answerprobe.providers.limits import model_objections
from answerprobe.providers.prompt import asks_only
from answerprobe.providers.reading import PASTED, VERSION, read
from answerprobe.providers.route import Call, Route, departures
from answerprobe.providers.routes import ROUTES, route_for, unknown_model
from answerprobe.providers.routes.embedded import EMBEDDED

__all__ = [
    "EMBEDDED",
    "PASTED",
    "ROUTES",
    "VERSION",
    "Call",
    "Fault",
    "Route",
    "asks_only",
    "departures",
    "diagnose",
    "model_objections",
    "read",
    "route_for",
    "unknown_model",
]
