"""The one object that a script needs for a checkout study."""

from collections.abc import Callable

from answerprobe.calling.control import Control
from answerprobe.shopping.checkout import readiness
from answerprobe.shopping.checkout.comparison import Comparison, compare
from answerprobe.shopping.checkout.findings import CheckoutFindings, compute
from answerprobe.shopping.checkout.method import METHOD
from answerprobe.shopping.checkout.records import Worsening
from answerprobe.shopping.checkout.state import CheckoutState
from answerprobe.shopping.study import ShoppingStudy


class Checkout(ShoppingStudy[CheckoutState, CheckoutFindings]):
    """Buying tasks on one shop, run in a browser behind a stop gate."""

    _method = METHOD

    def run(
        self,
        *,
        new_round: bool = False,
        retry_failed: bool = False,
        progress: Callable[[str], None] | None = None,
    ) -> CheckoutFindings:
        """Register the study if need be, and make the runs that its newest round lacks.

        `new_round` runs every task again, as after a fix. `retry_failed` also makes the excluded
        runs again; one that was scored stands for good. `progress` is given a line for each run.
        A rise in the shop's orders ends the round, and the findings then have `passed` false.
        """
        from answerprobe.shopping.checkout.driving.rounds import has_work, sit

        setup, control, tell = self._opened.setup, Control(), progress or (lambda _: None)
        readiness.require_sound_setup(setup.plan, setup)
        if not setup.archive.exists():  # a mistyped command is not to be registered
            readiness.require_ready(setup.plan, setup.path.parent)
        with self._opened.writing() as state:
            readiness.require_ready(state.plan, setup.path.parent)
            if has_work(state, new_round=new_round, retry_failed=retry_failed):
                self._opened.use_todays_rules(state)
            options = {"new_round": new_round, "retry_failed": retry_failed}
            # Playwright needs a thread with no event loop, and Ctrl-C must leave it to clean up.
            control.run_blocking(
                lambda: sit(state, setup, tell=tell, stopping=control.stopping, **options)
            )
            if control.stopping.is_set():
                raise KeyboardInterrupt
            self._opened.stamp(state)  # before the findings, so that they have the newest seal
            return compute(state, private=False)

    def compare(self, before: int | None = None, after: int | None = None) -> Comparison:
        """Compare two rounds, by default the newest and the one before it."""
        with self._opened.reading() as state:
            return compare(state, before, after)

    def accept(
        self,
        reason: str,
        before: int | None = None,
        after: int | None = None,
        *,
        task: str | None = None,
        agent: str | None = None,
        worse: Worsening | None = None,
    ) -> Comparison:
        """Archive why what got worse between two rounds may stay so, or only the part named."""
        compared = self.compare(before, after)  # a study with no rounds is not to be registered
        with self._opened.writing() as state:
            rounds = compared.before, compared.after
            accepted = compare(state, *rounds).acceptances(reason, task, agent, worse)
            state.append(each.draft() for each in accepted)
            return compare(state, *rounds)
