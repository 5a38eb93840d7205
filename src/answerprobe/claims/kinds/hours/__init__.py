"""Opening hours."""

from answerprobe.claims.kinds.base import Kind
from answerprobe.claims.kinds.hours import osm
from answerprobe.claims.kinds.hours.statements import find
from answerprobe.claims.kinds.hours.week import compare, spell

KIND = Kind(
    parse=osm.parse,
    spell=spell,
    find=find,
    compare=compare,
    changes=True,
    self_evident=True,
    piecemeal=True,
)
