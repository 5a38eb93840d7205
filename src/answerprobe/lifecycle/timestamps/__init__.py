"""RFC 3161 timestamps: an authority's signed word that a seal existed by a certain time."""

from datetime import datetime, timedelta

from answerprobe.errors import AnswerprobeError, InputError

CLOCK_TOLERANCE = timedelta(minutes=5)
"""By how much an honest author's clock may differ from an authority's."""


class TimestampError(AnswerprobeError):
    """The authority gave no sound token. Nothing was archived."""


def require_extra() -> None:
    try:
        import rfc3161_client  # noqa: F401
    except ModuleNotFoundError as error:
        raise InputError(
            f"Timestamps need the extra 'timestamp', and {error.name} is missing. Install "
            'answerprobe again with it; in its source folder that is: pip install ".[timestamp]"'
        ) from None


def time_text(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M:%S} UTC"
