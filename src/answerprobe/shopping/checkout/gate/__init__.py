"""The stop gate: a browser whose every connection ends at a proxy that keeps the contract."""

from answerprobe.shopping.checkout.gate.contract import Crossing, StopGate

__all__ = ["Crossing", "StopGate"]
