"""Find the cookies and passwords that a plan spells out, and so would publish."""

import re
from collections.abc import Iterable, Iterator

from answerprobe.lifecycle.plans import PossibleSecret
from answerprobe.shopping.checkout.contract.actions import ScriptStep
from answerprobe.shopping.checkout.contract.shop import PreparingStep
from answerprobe.shopping.checkout.contract.tasks import Cookie

_SIGN_IN = re.compile(r"sess|sid\b|auth|token|jwt|login|pass|secret|key|remember|[cx]srf")
_PREFERENCE = re.compile(
    r"consent|gdpr|optanon|cookies? ?(?:banner|notice|law|accept)"
    r"|\b(?:locale|lang|language|currency|country|region|timezone|theme)\b"
)
_SETTING = re.compile(r".{0,7}|accepted|rejected|declined|dismissed|necessary|essential", re.I)
_PASSWORD = re.compile(
    r"pass(?:word|wort|code|phrase|wd)|kennwort|mot de passe|contraseña|senha|wachtwoord|lösenord"
    r"|hasło|şifre|пароль|パスワード|密码|密碼|비밀번호|\b(?:secret|token|api key)\b",
    re.I,
)
_ADVICE = (
    "its value would be published. Put a secret in an environment variable, and write value_env = "
    '"NAME"{where}. If it is no secret, add public = true'
)


def in_cookies(place: str, cookies: Iterable[Cookie]) -> Iterator[PossibleSecret]:
    for each in cookies:
        if each.value and not (each.public or _is_preference(each.name, each.value)):
            advice = _ADVICE.format(where="")
            yield PossibleSecret(f"{place}: cookie {each.name}", each.value, advice)


def in_steps(place: str, steps: Iterable[PreparingStep | ScriptStep]) -> Iterator[PossibleSecret]:
    for number, step in enumerate(steps, 1):
        if step.do == "fill" and step.value and not step.public and _PASSWORD.search(step.control):
            where = " in a step of shop.prepare" if isinstance(step, ScriptStep) else ""
            yield PossibleSecret(f"{place}: step {number}", step.value, _ADVICE.format(where=where))


def _is_preference(name: str, value: str) -> bool:
    """Any cookie may be a session's, unless its name or its value shows otherwise."""
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return not _SIGN_IN.search(words) and bool(
        _PREFERENCE.search(words) or _SETTING.fullmatch(value)
    )
