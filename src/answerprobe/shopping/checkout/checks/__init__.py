"""Checks on a shop's product page. Observing needs a browser; judging is pure."""

from answerprobe.shopping.checkout.checks.judging import VERSION, judge
from answerprobe.shopping.checkout.checks.judging.results import Result
from answerprobe.shopping.checkout.checks.observations import Observations
from answerprobe.shopping.checkout.checks.observing import observe
from answerprobe.shopping.checkout.checks.product_page import ProductPage

__all__ = ["VERSION", "Observations", "ProductPage", "Result", "judge", "observe"]
