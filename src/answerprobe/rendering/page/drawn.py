"""Keep the plots last drawn, since a study's reports and bundles have the same ones."""

from collections.abc import Callable

_MOST_KEPT = 500


def drawn_once(draw: Callable[..., str]) -> Callable[..., str]:
    """`draw` may depend on nothing but what the `repr` of its arguments shows."""
    kept: dict[str, str] = {}

    def picture(*arguments: object, **options: object) -> str:
        key = repr((arguments, options))
        if (svg := kept.get(key)) is None:
            if len(kept) >= _MOST_KEPT:
                kept.clear()
            svg = kept[key] = draw(*arguments, **options)
        return svg

    return picture
