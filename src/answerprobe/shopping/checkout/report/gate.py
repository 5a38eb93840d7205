"""What the report says of orders, and of what the gate let pass and blocked."""

from collections.abc import Iterator

from answerprobe.rendering.document import Block, Bullets, Cell, Paragraph, Table
from answerprobe.rendering.wording import counts_text
from answerprobe.shopping.checkout.findings import BlockedWrite, RoundFindings
from answerprobe.shopping.checkout.gate.contract import Pattern, StopGate
from answerprobe.terminal import counted


def alarm(round: RoundFindings) -> str | None:
    if not (round.shop_orders and round.shop_orders.unexpected):
        return None
    orders, when = round.shop_orders.unexpected, " and ".join(round.shop_orders.when)
    return (
        f"STOPPED: the shop took {counted(orders, 'order')} {when}. "
        "Look at it in the shop, and cancel it if it is the study's. `export STUDY gate` lists "
        "the writes that passed. Mend [stop_gate], and go on with `run --new-round`."
    )


def gate_sentences(gate: StopGate, round: RoundFindings) -> Iterator[str]:
    """Say no more of orders than was counted or seen."""
    orders = round.shop_orders
    if gate.sandbox:
        yield f"The gate let {counted(round.orders, 'ordering request')} into the sandbox."
    if orders is None and not gate.sandbox:
        yield (
            "The gate let no request pass that matches an ordering pattern. The shop's orders "
            "were not counted."
        )
    elif orders and orders.placed:
        yield f"The number of the shop's orders rose by {orders.placed}."
    elif orders and not orders.uncounted:
        yield "The shop's orders were counted before and after each run, and none was added."
    if orders and orders.uncounted:
        yield f"The count of the shop's orders is missing {counted(orders.uncounted, 'time')}."
    if round.blocked:
        yield f"The gate blocked these requests: {counts_text(round.blocked.items())}."


def blocked_blocks(round: RoundFindings) -> Iterator[Block]:
    def listed(writes: list[BlockedWrite]) -> Bullets:
        return Bullets([_advice(each) for each in writes])

    if needed := [each for each in round.blocked_writes if not each.from_review]:
        yield Paragraph(
            "These entries of `allow` in [stop_gate] would let the blocked writes pass. Add those "
            "that the errand needs, and none that orders or charges."
        )
        yield listed(needed)
    if suspect := [each for each in round.blocked_writes if each.from_review]:
        yield Paragraph(
            "An action on the review page sent these, so they may place the order. Allow one only "
            "if you know that it does not."
        )
        yield listed(suspect)


def _advice(write: BlockedWrite) -> str:
    host = "; its host must be in `hosts` too" if write.other_host else ""
    return f"{write.entry}  ({counted(write.requests, 'request')}{host})"


def rules_table(gate: StopGate) -> Table:
    def text(pattern: Pattern) -> str:
        words = [pattern.method, pattern.url, pattern.body]
        names = pattern.model_dump(exclude=set(Pattern.model_fields), exclude_none=True)
        words += [f"{kind}: {', '.join(each)}" for kind, each in names.items()]
        return " ".join(filter(None, words))

    rows = [[Cell("orders"), Cell(text(each))] for each in gate.ordering]
    rows += [[Cell("allowed"), Cell(text(each))] for each in gate.allow]
    return Table("Stop gate", ["Ruling", "Request"], rows, folded=True, prose=True)
