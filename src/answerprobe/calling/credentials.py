"""Sign in to a host with what the environment states outright.

No SDK is left to search for credentials: such a search ends at a cloud's metadata address, and may
bill an account that the user did not mean.
"""

import asyncio
import json
import os
import re
from collections.abc import Callable
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar
from urllib.parse import urlsplit

from answerprobe.calling.addresses import expanded, variables_in
from answerprobe.calling.settings import Connection
from answerprobe.providers import Route
from answerprobe.providers.body import Json

if TYPE_CHECKING:
    from httpx import Request

AWS_VARIABLES = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
_GOOGLE_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
_GOOGLE_TOKENS = "https://oauth2.googleapis.com/token"
_GOOGLE_FIELDS = {
    "service_account": ("private_key", "client_email", "token_uri"),
    "authorized_user": ("refresh_token", "client_secret", "client_id"),
}

Hide = Callable[[str], None]
"""Told of each secret that is met on the way."""


class SignInError(Exception):
    """The host gave no token. The message holds no secret."""


class Credentials:
    """An address and a key, which litellm puts into the request."""

    def __init__(self, route: Route, connection: Connection) -> None:
        own = connection.api_key_env
        self._names = (own,) if own else route.key_variables
        self._required = route.needs_key or bool(own)
        self.variable = next(filter(_value, self._names), None)
        self.key = _value(self.variable) if self.variable else None
        self.address = connection.api_base or route.api_base or ""
        """As the study writes it."""
        self._is_example = bool(route.cloud) and self.address == route.example_address
        self.api_base = route.endpoint(expanded(self.address))

    def problem(self) -> str | None:
        """Say what is missing or wrong. This makes no call."""
        if self._is_example:
            return "api_base is still the example; put your own in place of the capitals"
        for name in variables_in(self.address):
            if not _value(name):
                return f"{name} is not set"
        return self._key_problem()

    def arguments(self) -> Json:
        """Return what litellm needs. Given no key, it would look for another."""
        return {"api_base": self.api_base, "api_key": self.key or "none"}

    async def sign(self, request: "Request", hide: Hide) -> None:
        """Finish a request that is about to be sent."""

    def _key_problem(self) -> str | None:
        if self.key is None:
            return f"{self._names[0]} is not set" if self._required else None
        return _unprintable(self.variable)


class _Azure(Credentials):
    async def sign(self, request: "Request", hide: Hide) -> None:
        if self.variable == "AZURE_AD_TOKEN" or re.match(r"eyJ[\w-]+\.", self.key or ""):
            request.headers.pop("api-key", None)
            request.headers["authorization"] = f"Bearer {self.key}"


class _Cloud(Credentials):
    _REGION_IN_HOST: ClassVar[str]
    _REGION_VARIABLES: ClassVar[tuple[str, ...]]

    @cached_property
    def _region(self) -> str | None:
        """The address decides. Only a gateway's does not tell."""
        named = re.search(self._REGION_IN_HOST, urlsplit(self.api_base).hostname or "")
        return (named[1] or "global") if named else _first(*self._REGION_VARIABLES)


class _Aws(_Cloud):
    _REGION_IN_HOST = r"bedrock-runtime(?:-fips)?\.([a-z]+(?:-[a-z]+)+-\d+)\."
    _REGION_VARIABLES = ("AWS_REGION_NAME", "AWS_REGION", "AWS_DEFAULT_REGION")

    def arguments(self) -> Json:
        # With a bearer key, the region is used for nothing. Without one, boto3 would be asked.
        return super().arguments() | {"aws_region_name": self._region or "us-east-1"}

    async def sign(self, request: "Request", hide: Hide) -> None:
        if self.key:
            return
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest
        from botocore.credentials import Credentials as AccessKey

        signed = AWSRequest("POST", str(request.url), data=request.content)
        key = AccessKey(*(_value(name) or None for name in AWS_VARIABLES))
        SigV4Auth(key, "bedrock", self._region).add_auth(signed)
        request.headers.update(dict(signed.headers))

    def _key_problem(self) -> str | None:
        if self.key or "AWS_BEARER_TOKEN_BEDROCK" not in self._names:
            return super()._key_problem()
        if not all(map(_value, AWS_VARIABLES[:2])):
            return f"{self._names[0]} is not set, nor are both {' and '.join(AWS_VARIABLES[:2])}"
        if not self._region:
            return "AWS_REGION is not set, and api_base names no region"
        return _unprintable(*AWS_VARIABLES) or _missing_extra("bedrock", "botocore")


class _Google(_Cloud):
    _REGION_IN_HOST = r"^(?:([a-z\d-]+)-)?aiplatform\.googleapis\.com$"
    _REGION_VARIABLES = ("VERTEXAI_LOCATION", "GOOGLE_CLOUD_LOCATION")

    def __init__(self, route: Route, connection: Connection) -> None:
        super().__init__(route, connection)
        key = self.key or ""
        is_file = (self.variable or "").endswith("_CREDENTIALS") or key.endswith(".json")
        self._is_token = not (is_file or key.startswith("{"))
        self._tokens: Any = None

    def arguments(self) -> Json:
        place = {"vertex_project": self._project, "vertex_location": self._region or "global"}
        # litellm would take a gateway's path for the model's own, so that is added in `sign`.
        return {"api_base": "/".join(self.api_base.split("/")[:3]), **place}

    async def sign(self, request: "Request", hide: Hide) -> None:
        if not self._is_token and not (self._tokens and self._tokens.valid):
            await asyncio.to_thread(self._refresh, hide)
        token = self.key if self._is_token else self._tokens.token
        request.headers["authorization"] = f"Bearer {token}"
        request.url = request.url.join(self.api_base + request.url.raw_path.decode())

    def _key_problem(self) -> str | None:
        if "/projects/" in self.api_base:
            return "api_base must end before /v1/projects; VERTEXAI_PROJECT names the project"
        if self._is_token and (problem := super()._key_problem()):
            return problem
        if not self._is_token:
            fields = _GOOGLE_FIELDS.get(str(self._file.get("type")))
            if not fields or not all(isinstance(self._file.get(name), str) for name in fields):
                return (
                    f"{self.variable} names no readable JSON key of a service account, and no file "
                    "from `gcloud auth application-default login`"
                )
            if problem := _missing_extra("vertex", "google", "google.oauth2"):
                return problem
        return None if self._project else "VERTEXAI_PROJECT is not set"

    @cached_property
    def _file(self) -> Json:
        if self._is_token or not self.key:
            return {}
        try:
            inline = self.key.startswith("{")
            data = json.loads(self.key if inline else Path(self.key).expanduser().read_bytes())
        except (OSError, ValueError):
            return {}
        return data if isinstance(data, dict) else {}

    @property
    def _project(self) -> str | None:
        own = self._file.get("project_id") or self._file.get("quota_project_id")
        return _first("VERTEXAI_PROJECT", "GOOGLE_CLOUD_PROJECT") or own

    def _refresh(self, hide: Hide) -> None:
        from google.auth.exceptions import GoogleAuthError, RefreshError
        from google.auth.transport.requests import Request
        from google.oauth2 import credentials, service_account

        user: Any = credentials.Credentials
        robot: Any = service_account.Credentials
        fields = {name: self._file[name] for name in _GOOGLE_FIELDS[self._file["type"]]}
        try:
            if "private_key" in fields:
                tokens = robot.from_service_account_info(fields, scopes=_GOOGLE_SCOPES)
            else:
                tokens = user(None, token_uri=self._file.get("token_uri", _GOOGLE_TOKENS), **fields)
            tokens.refresh(Request())
        # Their own texts may quote the key or the signed request.
        except RefreshError as error:
            code = re.match(r"[a-z_]{1,30}(?=:)", str(error.args[0]))
            said = f" ({code[0]})" if code else ""
            raise SignInError(f"Google gave no token for {self.variable}{said}") from None
        except (ValueError, TypeError):
            raise SignInError(f"the key in {self.variable} cannot be read") from None
        except GoogleAuthError:
            raise SignInError("Google's token service could not be reached") from None
        hide(tokens.token)
        self._tokens = tokens


_CLOUDS = {"azure": _Azure, "aws": _Aws, "google": _Google, None: Credentials}


def credentials_for(route: Route, connection: Connection) -> Credentials:
    return _CLOUDS[route.cloud](route, connection)


def _value(name: str) -> str:
    return os.environ.get(name, "").strip()


def _first(*names: str) -> str | None:
    return next(filter(None, map(_value, names)), None)


def _unprintable(*names: str | None) -> str | None:
    for name in filter(None, names):
        if not (_value(name).isascii() and _value(name).isprintable()):
            return f"{name} holds characters that no key has"
    return None


def _missing_extra(extra: str, *modules: str) -> str | None:
    if all(map(find_spec, modules)):
        return None
    return (
        f"signing in needs the extra '{extra}'. Install answerprobe again with it; in its source "
        f'folder that is: pip install ".[{extra}]"'
    )
