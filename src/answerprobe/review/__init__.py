"""What a reviewer needs to check a study."""

from answerprobe.review.audit import Verification
from answerprobe.review.bundle import Bundled, write_bundle
from answerprobe.review.contents import verify

__all__ = ["Bundled", "Verification", "verify", "write_bundle"]
