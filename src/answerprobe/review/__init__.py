"""What a reviewer needs to check a study."""

from answerprobe.review.audit import verify
from answerprobe.review.bundle import Bundled, write_bundle
from answerprobe.review.verification import Verification

__all__ = ["Bundled", "Verification", "verify", "write_bundle"]
