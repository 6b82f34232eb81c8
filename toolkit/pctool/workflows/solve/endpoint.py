"""An OpenAI-compatible chat endpoint. Nothing that leaves this module holds the key."""

import asyncio
import ipaddress
import math
import random
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime

import httpx

from pctool.base.errors import MachineError, PctoolError, UserError
from pctool.base.text import escape

Message = Mapping[str, str]

_ATTEMPTS = 8
_ATTEMPTS_TO_FIRST_CONTACT = 3  # a wrong address should be told of soon
_FIRST_DELAY, _LONGEST_DELAY, _LONGEST_ASKED_DELAY = 0.5, 60.0, 900.0
_TIMEOUT = httpx.Timeout(900.0, connect=15.0)
_PASSING_STATUSES = (408, 409, 425, 429)
_REQUEST_FAULTS = (400, 413, 422)
# As OpenRouter, vLLM and DeepSeek end a reply that failed on their side, with HTTP 200.
_FAILED_ENDINGS = ("error", "abort", "insufficient_system_resource")
_NEW_LIMIT_NAME = "max_completion_tokens"
# A shorter key is a local server's placeholder, such as "x", which programs may hold by chance.
_SHORTEST_SECRET = 8
_RESUME = "run the command again to go on"


@dataclass(frozen=True)
class Settings:
    base_url: str
    model: str
    key_variable: str
    key: str = field(repr=False)
    temperature: float | None = None
    max_tokens: int | None = None


@dataclass(frozen=True)
class Reply:
    text: str
    is_cut_short: bool


class Refused(UserError):
    """The endpoint will not take this request, though it may take another."""


class _Passing(Exception):
    def __init__(self, cause: str, asked_delay: float | None = None, for_all: bool = False) -> None:
        self.cause, self.asked_delay, self.for_all = cause, asked_delay, for_all


class Endpoint:
    def __init__(self, client: httpx.AsyncClient, url: httpx.URL, settings: Settings) -> None:
        self._client = client
        self._url = url
        self._settings = settings
        self._paused_until = 0.0
        self._has_answered = False
        self._limit_name = "max_tokens"

    async def complete(self, messages: Sequence[Message]) -> Reply:
        attempt = 0
        while True:
            while (wait := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            try:
                return await self._ask(messages)
            except _Passing as fault:
                attempt += 1
                delay = self._delay(fault, attempt)
                if fault.for_all:
                    self._paused_until = max(self._paused_until, time.monotonic() + delay)
            await asyncio.sleep(delay)

    def _delay(self, fault: _Passing, attempt: int) -> float:
        asked = fault.asked_delay or 0.0
        if asked > _LONGEST_ASKED_DELAY:
            message = f"the endpoint asks for a wait of {asked / 60:,.0f} minutes: {fault.cause}"
            raise MachineError(None, message, f"wait, then {_RESUME}", "endpoint-failed") from None
        if attempt >= (_ATTEMPTS if self._has_answered else _ATTEMPTS_TO_FIRST_CONTACT):
            message = f"{self._url.netloc.decode()} failed {attempt} times: {fault.cause}"
            remedy = f"check --base-url and the server, then {_RESUME}"
            raise MachineError(None, message, remedy, "endpoint-failed") from None
        backoff = min(_FIRST_DELAY * 2.0 ** (attempt - 1), _LONGEST_DELAY)
        return max(asked, backoff * random.uniform(0.75, 1.0))

    async def _ask(self, messages: Sequence[Message]) -> Reply:
        settings, limit_name = self._settings, self._limit_name
        options = {"temperature": settings.temperature, limit_name: settings.max_tokens}
        body = {"model": settings.model, "messages": messages}
        try:
            response = await self._client.post(
                self._url, json=body | {k: v for k, v in options.items() if v is not None}
            )
        except httpx.RequestError as error:
            raise _Passing(self._shown(str(error) or type(error).__name__)) from None
        self._has_answered = True
        if response.is_success:
            return self._reply(response)
        # OpenAI's reasoning models refuse the old name, and many servers ignore the new one.
        wants_new_name = response.status_code == 400 and _NEW_LIMIT_NAME in response.text
        if wants_new_name and settings.max_tokens and limit_name != _NEW_LIMIT_NAME:
            self._limit_name = _NEW_LIMIT_NAME
            return await self._ask(messages)
        raise self._failure(response)

    def _reply(self, response: httpx.Response) -> Reply:
        try:
            document = response.json()
            choice = document["choices"][0]
            text = _text_of(choice["message"].get("content"))
            ending = choice.get("finish_reason")
            failure = document.get("error") or choice.get("error")
        except (ValueError, LookupError, TypeError, AttributeError):
            cause = f"the reply is not a chat completion: {self._shown(response.text)}"
            if "json" in response.headers.get("content-type", ""):
                raise _Passing(cause) from None  # gateways report a passing fault so
            raise UserError(None, cause, "check --base-url", "endpoint-refused") from None
        # Only the model's own reply is a candidate: a provider's failure would lower its score.
        if ending == "content_filter":
            message = "the endpoint's content filter stopped the reply"
            raise Refused(None, message, "reword the statement", "endpoint-refused")
        if failure or ending in _FAILED_ENDINGS or not (text.strip() or ending == "length"):
            cause = failure or f"no whole reply came (finish_reason: {ending})"
            raise _Passing(self._shown(str(cause)))
        if len(key := self._settings.key) >= _SHORTEST_SECRET:
            text = text.replace(key, "[key]")
        return Reply(text.encode(errors="replace").decode(), ending == "length")

    def _failure(self, response: httpx.Response) -> _Passing | PctoolError:
        status = response.status_code
        cause = f"HTTP {status}: {self._shown(_explanation(response))}".removesuffix(": ")
        is_passing = status in _PASSING_STATUSES or status >= 500
        if is_passing and "insufficient_quota" not in response.text:
            asked = _asked_delay(response.headers)
            return _Passing(cause, asked, for_all=status == 429 or asked is not None)
        message = f"the endpoint refuses: {cause}"
        if status in _REQUEST_FAULTS:
            remedy = "check --model and --max-tokens, and that the statement fits the model"
            return Refused(None, message, remedy, "endpoint-refused")
        remedy = "check --model, and --base-url, which usually ends in /v1"
        if status in (401, 402, 403, 429):
            remedy = f"check the key in {self._settings.key_variable}, and its account"
        return UserError(None, message, remedy, "endpoint-refused")

    def _shown(self, text: str) -> str:
        """Servers quote the key when they refuse it."""
        key = self._settings.key
        return escape(" ".join((text.replace(key, "[key]") if key else text).split())[:300])


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Endpoint]:
    url = chat_url(settings.base_url)
    if not all("!" <= character <= "~" for character in settings.key):
        message = f"{settings.key_variable} holds a character that no key has"
        raise UserError(None, message, "set it to the key alone")
    async with httpx.AsyncClient(
        headers={"Authorization": f"Bearer {settings.key}"} if settings.key else {},
        timeout=_TIMEOUT,
        limits=httpx.Limits(max_connections=None),
        trust_env=not _is_loopback(url.host),  # a proxy could not reach it
    ) as client:
        yield Endpoint(client, url, settings)


def chat_url(base_url: str) -> httpx.URL:
    remedy = "write it like http://localhost:8080/v1"
    try:
        url = httpx.URL(base_url.strip())
    except (httpx.InvalidURL, ValueError):
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 1) < 1 << 16:
        raise UserError(None, "--base-url is not an http or https address", remedy, "usage")
    if url.userinfo:
        raise UserError(None, "--base-url holds a password", "put the key in the environment")
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    return url.copy_with(path=f"{path}/chat/completions")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _text_of(content: object) -> str:
    """A model that spent all its tokens on reasoning has no content; some servers send parts."""
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    if content is not None and not isinstance(content, str):
        raise TypeError
    return content or ""


def _explanation(response: httpx.Response) -> str:
    with suppress(ValueError, LookupError, TypeError):
        return str(response.json()["error"]["message"])
    return response.text


def _asked_delay(headers: httpx.Headers) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(KeyError, ValueError):
            if math.isfinite(delay := float(headers[name]) * unit):
                return delay
    with suppress(KeyError, ValueError, OverflowError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return None
