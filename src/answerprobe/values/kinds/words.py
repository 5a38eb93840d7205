"""Text facts as a kind. Their values are words, which the text package finds and compares."""

from answerprobe.values.kinds.base import Kind

KIND: Kind[str] = Kind(parse=str, spell=str)
