"""What a reviewer needs to check a study."""

from answerprobe.review.verify import Verification, verify

__all__ = ["Verification", "verify"]
