"""An attribute that is worked out when it is first read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

V = TypeVar("V")


class lazy(Generic[V]):
    """As `functools.cached_property`, without the lock that makes it slow in Python 3.11."""

    def __init__(self, work_out: Callable[[Any], V]) -> None:
        self._work_out, self._name = work_out, work_out.__name__
        self.__doc__ = work_out.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> V:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self._work_out(instance)
        object.__setattr__(instance, self._name, value)  # also on a frozen record
        return value
