"""Make steps of what the pages saw an outside agent do, each with the page that it was taken on."""

from collections import deque
from contextlib import suppress
from typing import Any, NamedTuple

from playwright.sync_api import Error, Page

from answerprobe.shopping.checkout.contract.actions import Action
from answerprobe.shopping.checkout.driving.film import Film
from answerprobe.shopping.checkout.driving.news import Act
from answerprobe.shopping.checkout.driving.recorder import Recorder
from answerprobe.shopping.checkout.driving.vault import Vault
from answerprobe.shopping.checkout.records import Sight, Target

_MOST_LOOKS = 20


class Look(NamedTuple):
    began: float
    ended: float
    sight: Sight


class Onlooker:
    """An agent may act faster than the harness looks, so a look can be out of date."""

    def __init__(self, recorder: Recorder, vault: Vault) -> None:
        self._recorder, self._vault = recorder, vault
        self._films: dict[Page, Film] = {}
        self.looks: deque[Look] = deque(maxlen=_MOST_LOOKS)

    def film(self, page: Page) -> None:
        with suppress(Error):
            if page not in self._films:
                self._films[page] = Film(self._recorder.link(page))
            self._films[page].start()

    def sight(self, act: Act, since: float) -> Sight:
        """Return the page as it was at `act`. `since` is the time of the step before."""
        with suppress(LookupError, TypeError, ValueError):
            return self._from_snapshot(act, act.news["page"])
        # A frame cannot see the page around it, and a page that is arrived at not the one before.
        arrivals = (each for each in self._recorder.news.arrivals if each[0] < act.at)
        arrived, url = max(arrivals, default=(0, act.url))
        if not act.news.get("arrived"):
            url = act.url
        look = self._look(url, max(since, arrived), act.at)
        return look or Sight(url=url, title="")

    def _from_snapshot(self, act: Act, page: dict[str, Any]) -> Sight:
        url, changed, keep = str(page["url"]), float(page["changedAt"]), self._vault.keep
        film = self._films.get(act.page)
        frame = film and film.frame(act.at, changed)
        look = self._look(url, changed, act.at)
        return Sight(
            url=url,
            title=str(page["title"]),
            dom=keep(str(page["dom"])),
            tree=keep(str(page["tree"])),
            screenshot=keep(frame, ".jpg") if frame else look and look.screenshot,
        )

    def _look(self, url: str, after: float, before: float) -> Sight | None:
        within = (e.sight for e in reversed(self.looks) if after <= e.began and e.ended <= before)
        return next((sight for sight in within if sight.url == url), None)


def described(news: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of a step that a page's report gives."""
    fields: dict[str, Any] = {}
    with suppress(LookupError, TypeError, ValueError):
        fields["action"] = Action.model_validate(news["action"])
        fields["target"] = Target.model_validate(news["target"])
        if news["shifted"]:
            control = Action(do="click", **news["shifted"]).control
            problem = f"the click fell where the {control} had been before the page shifted"
            fields |= {"hitch": "shifted", "problem": problem}
    return fields
