"""The stop gate: a browser whose every connection ends at a proxy that keeps the contract."""

from answerprobe.shopping.checkout.gate.browser import Gate, Visit, open_gate
from answerprobe.shopping.checkout.gate.contract import Crossing, StopGate
from answerprobe.shopping.checkout.gate.ruling import GateDecision, rule

__all__ = ["Crossing", "Gate", "GateDecision", "StopGate", "Visit", "open_gate", "rule"]
