"""Ask the chat server at OPENAI_BASE_URL for replies, and keep each in the cache so that none is paid for twice."""

import hashlib
import json
import os
import re
import threading
import uuid
from collections.abc import Sequence
from multiprocessing.pool import ThreadPool
from typing import Any, NotRequired, TypedDict
from urllib.parse import urlsplit

from .labels_in_replies import without_thinking
from .pretrained import cache_folder, needs_extra

_USUAL_LIMIT = 128  # At temperature 0 a small model may repeat itself until its context is full.
_RETRIES = 10  # The client's pauses then add up to about a minute, which outlasts a limit on requests per minute.
_FIRST_RETRIES = 2
_TOO_LONG = re.compile(r"context[ _](length|size|window)|maximum model length|too long|too many tokens", re.IGNORECASE)
_ADVICE = {
    401: "Check OPENAI_API_KEY",
    403: "Check OPENAI_API_KEY, and that it may use this model",
    404: "Check the model's name, and OPENAI_BASE_URL, which usually ends in /v1",
    429: "Run again later, or with a lower concurrency. The replies so far are kept",
}


class ServerError(Exception):
    """The server can't be reached, or refuses the requests."""


class Reply(TypedDict):
    """What came of one request, under the names that tbench reads in a classifier's `replies_`."""

    text: str
    model: NotRequired[str]
    input_tokens: NotRequired[int]
    output_tokens: NotRequired[int]
    cached: NotRequired[bool]
    unanswered: NotRequired[str]
    at_own_temperature: NotRequired[bool]


def server_address() -> str:
    """Return OPENAI_BASE_URL without any credentials that it holds, or "" if it is not a web address."""
    try:
        parts = urlsplit(os.environ.get("OPENAI_BASE_URL", "").strip())
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return ""
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


class Chat:
    """One model on the server. Each prompt is a conversation of its own, at temperature 0 if the model allows that."""

    def __init__(self, model: str, max_tokens: int | None, timeout: float) -> None:
        with needs_extra("llm"):
            import openai
        # Without an address the client would send the texts to a host that the user never named.
        if not (address := server_address()):
            raise ValueError("set OPENAI_BASE_URL to the chat server's address, such as http://127.0.0.1:8000/v1")
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ValueError("OPENAI_API_KEY holds a character that no key has. Copy it again")
        self._client = openai.OpenAI(
            base_url=os.environ["OPENAI_BASE_URL"].strip(),
            api_key=self._key or "none",  # The client insists on a key, and a local server needs none.
            timeout=openai.Timeout(timeout, connect=min(timeout, 5)),
            max_retries=_RETRIES,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),  # The texts go only where the user was told.
        )
        self._host = urlsplit(address).netloc
        self._options: dict[str, Any] = {"model": model, "temperature": 0, "max_tokens": max_tokens or _USUAL_LIMIT}
        self._may_lift_limit = max_tokens is None
        self._has_replied = False
        self._folder = cache_folder() / "replies" / _digest([address, self._options, max_tokens])[:16]
        self._folder.mkdir(parents=True, exist_ok=True)

    def ask(self, prompts: Sequence[str], concurrency: int, afresh: bool) -> list[Reply]:
        """Return a reply to each prompt. Those in the cache are not asked for, unless `afresh`."""
        known = {} if afresh else {prompt: reply for prompt in prompts if (reply := self._load(prompt))}
        missing = [prompt for prompt in dict.fromkeys(prompts) if prompt not in known]
        fresh = {}
        while missing and not self._has_replied:  # One request is enough to find a wrong key or model.
            prompt = missing.pop(0)
            fresh[prompt] = self._fetch(prompt)
        fresh |= zip(missing, self._fetch_all(missing, concurrency), strict=True)
        known |= {prompt: reply | {"cached": True} for prompt, reply in fresh.items()}
        return [fresh.pop(prompt) if prompt in fresh else known[prompt].copy() for prompt in prompts]

    def _fetch_all(self, prompts: list[str], concurrency: int) -> list[Reply]:
        """Send the requests side by side. After a failure no more are sent, and those under way are awaited."""
        has_failed = threading.Event()

        def fetch(prompt: str) -> Reply:
            try:
                return Reply(text="") if has_failed.is_set() else self._fetch(prompt)
            except Exception:
                has_failed.set()
                raise

        with ThreadPool(concurrency) as pool:  # Unlike those of concurrent.futures, its threads don't hold up Ctrl-C.
            return pool.map(fetch, prompts, chunksize=1)

    def _fetch(self, prompt: str) -> Reply:
        """Send one request, and keep its reply."""
        import openai

        options = self._options
        try:
            completion = self._send(prompt, options)
        except openai.APIStatusError as error:
            is_refusal = error.status_code in (400, 422)
            if error.status_code == 413 or (is_refusal and _TOO_LONG.search(error.message)):
                return Reply(text="", unanswered="the text is too long for the model")
            if is_refusal and error.code == "content_filter":
                return Reply(text="", unanswered="the server's content filter refused the text")
            if is_refusal and (accepted := self._without_refused(options, error.message)) != options:
                self._options = accepted
                return self._fetch(prompt)
            cause = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
            advice = _ADVICE.get(error.status_code, "")
            raise self._error(f"answered with status {error.status_code}: {cause}", advice) from None
        except openai.APITimeoutError:
            raise self._error("didn't answer in time", "If it is only slow, give llm a longer timeout") from None
        except openai.APIConnectionError as error:
            raise self._error(f"can't be reached: {error.__cause__}", "Check OPENAI_BASE_URL") from None
        except json.JSONDecodeError:
            completion = None
        if not getattr(completion, "choices", None):
            cause = getattr(completion, "error", None) or "none"
            raise self._error(f"sent something that is not a chat reply (its error: {cause})", _ADVICE[404])
        self._has_replied = True
        reply = self._read(completion) | {"at_own_temperature": "temperature" not in options}
        if completion.choices[0].finish_reason == "length":
            is_thinking = not without_thinking(reply["text"]).strip()
            if is_thinking and (unlimited := self._without_limit(options)) != options:
                self._options = unlimited
                again = self._fetch(prompt)
                again["input_tokens"] = again.get("input_tokens", 0) + reply["input_tokens"]
                again["output_tokens"] = again.get("output_tokens", 0) + reply["output_tokens"]
                return again
            reply["unanswered"] = "the reply is longer than max_tokens allows"
        return self._keep(prompt, reply)

    def _without_refused(self, options: dict[str, Any], message: str) -> dict[str, Any]:
        """Return the options as a model that gave this error takes them."""
        if "temperature" in message:
            return {name: value for name, value in options.items() if name != "temperature"}
        if "max_completion_tokens" in message and "max_tokens" in options:
            return {name.replace("max_tokens", "max_completion_tokens"): value for name, value in options.items()}
        return self._without_limit(options) if re.search("max_(completion_)?tokens", message) else options

    def _without_limit(self, options: dict[str, Any]) -> dict[str, Any]:
        """Return the options without the limit on a reply's length, unless the user set it."""
        return {name: value for name, value in options.items() if not (self._may_lift_limit and "tokens" in name)}

    def _send(self, prompt: str, options: dict[str, Any]) -> Any:
        """Make the request. Until the server has replied once, a failure to connect is not retried for long."""
        import openai

        request = options | {"messages": [{"role": "user", "content": prompt}]}
        if not self._has_replied:
            try:
                return self._client.with_options(max_retries=_FIRST_RETRIES).chat.completions.create(**request)
            except (openai.RateLimitError, openai.InternalServerError):
                pass  # The server is there, so it is worth waiting for.
        return self._client.chat.completions.create(**request)

    def _read(self, completion: Any) -> Reply:
        content = getattr(completion.choices[0].message, "content", None) or ""
        if isinstance(content, list):  # Some services send the thinking and the text as separate parts.
            content = "".join(part.get("text", "") for part in content)
        return Reply(
            text=content,
            model=completion.model or "",
            input_tokens=getattr(completion.usage, "prompt_tokens", None) or 0,
            output_tokens=getattr(completion.usage, "completion_tokens", None) or 0,
        )

    def _error(self, cause: str, advice: str) -> ServerError:
        if self._key:  # A server may quote the key that it refuses.
            cause = re.sub(rf"(?<!\w){re.escape(self._key)}(?!\w)", "<key>", cause)
        return ServerError(f"the server at {self._host} {' '.join(cause.split()).rstrip('.'):.400}. {advice}".strip())

    def _load(self, prompt: str) -> Reply | None:
        try:
            reply: Reply = json.loads((self._folder / _digest(prompt)).read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return reply | {"cached": True}

    def _keep(self, prompt: str, reply: Reply) -> Reply:
        partial = self._folder / f".{uuid.uuid4().hex}"
        partial.write_text(json.dumps(reply), "ascii")
        partial.replace(self._folder / _digest(prompt))
        return reply


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
