"""Opening hours."""

from answerprobe.values.kinds.base import Kind
from answerprobe.values.kinds.hours import osm
from answerprobe.values.kinds.hours.statements import find
from answerprobe.values.kinds.hours.week import compare, spell

KIND = Kind(
    parse=osm.parse,
    spell=spell,
    find=find,
    compare=compare,
    changes=True,
    self_evident=True,
    piecemeal=True,
)
