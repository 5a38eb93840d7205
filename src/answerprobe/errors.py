"""Errors that a user can cause. Each message says what happened and what to do next."""


class AnswerprobeError(Exception):
    """The base of every error that answerprobe raises on purpose."""


class InputError(AnswerprobeError):
    """A file, argument or setting is wrong. Nothing was sent or stored because of it."""


class PlanChangedError(InputError):
    """The study's files no longer say what was registered."""


class ArchiveError(AnswerprobeError):
    """The archive cannot be written now, or does not hold what its chain says."""
