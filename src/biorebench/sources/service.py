"""Asking an outside service about many ids: at its rate, in batches, and about each id once."""

import os
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import requests
from filelock import FileLock

from biorebench.errors import UserError, first_line
from biorebench.sources.session import RETRIES, TIMEOUT_SECONDS, retrying_session
from biorebench.sources.source import Source
from biorebench.storage.digests import value_digest
from biorebench.storage.files import read_json, write_json
from biorebench.storage.logs import log

REPLIES = Path("resources/replies")
BACKOFF_SECONDS = 2.0
_SECONDS_BETWEEN_LINES = 30.0
Ask = Callable[[list[str]], dict[str, Any]]


class Service:
    def __init__(self, source: Source, seconds_apart: float) -> None:
        self.url = source.url.rstrip("/")
        self.release: str | None = None  # set by a client whose service states one
        self._source, self._seconds_apart = source, seconds_apart
        self._session = retrying_session(BACKOFF_SECONDS)
        self._folder = REPLIES / f"{source.format}-{value_digest(self.url)[:8]}"

    def answers(self, ids: Iterable[str], batch_size: int, ask: Ask) -> dict[str, Any]:
        """What `ask` gives for each id, or None. A batch is stored as soon as it is answered."""
        wanted = sorted(set(ids))
        with self._turn():
            batches = [read_json(path) for path in sorted(self._folder.glob("*.json"))]
            known = {name for batch in batches for name in batch["answers"]}
            missing = [name for name in wanted if name not in known]
            last_line = -_SECONDS_BETWEEN_LINES
            for start in range(0, len(missing), batch_size):
                if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
                    last_line = time.monotonic()
                    log.info(
                        "Asking %s: %d of %d ids to go", self.url, len(missing) - start, len(wanted)
                    )
                batches.append(self._stored(missing[start : start + batch_size], ask))
        answers = {name: answer for batch in batches for name, answer in batch["answers"].items()}
        found = {name: answers[name] for name in wanted}
        used = {each["release"] for each in batches if not found.keys().isdisjoint(each["answers"])}
        self._source.stamp(self.url, "; ".join(sorted(used)) or "not asked", value_digest(found))
        return found

    def asked(self, ids: list[str], ask: Ask) -> dict[str, Any]:
        """One batch, whose answers are not stored."""
        with self._turn():
            return self._answered(ids, ask)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Rates hold for a whole machine, so jobs take turns."""
        lock = self._folder / ".lock"
        if not self._source.keeps_replies:
            lock = Path(tempfile.gettempdir(), f"biorebench-{os.getuid()}-{self._folder.name}.lock")
        lock.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(lock), self._session:
            yield

    def _answered(self, ids: list[str], ask: Ask) -> dict[str, Any]:
        try:
            return ask(ids)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise self.failure(
                f"its reply is not in the known layout ({first_line(error)})"
            ) from None

    def _stored(self, ids: list[str], ask: Ask) -> dict[str, Any]:
        found = self._answered(ids, ask)
        batch = {
            "release": self.release or f"asked {datetime.now(UTC).date()}",
            "answers": {name: found.get(name) for name in ids},
        }
        if self._source.keeps_replies:
            write_json(self._folder / f"{value_digest(ids)[:16]}.json", batch)
        return batch

    def request(
        self, method: str, url: str, tolerated: tuple[int, ...] = (), **options: Any
    ) -> requests.Response:
        for _ in range(RETRIES + 1):
            # Before the first request too, since another job may just have made its last.
            time.sleep(self._seconds_apart)
            try:
                reply = self._session.request(method, url, timeout=TIMEOUT_SECONDS, **options)
            except requests.exceptions.ChunkedEncodingError:
                continue  # it broke off after its headers, where urllib3 no longer retries
            except requests.RequestException as error:
                raise self.failure(f"it cannot be reached ({type(error).__name__})") from None
            if reply.status_code not in (requests.codes.ok, *tolerated):
                raise self.refusal(reply)
            return reply
        raise self.failure("its replies keep breaking off")

    def refusal(self, reply: requests.Response) -> UserError:
        said = " ".join(reply.text.split())[:200]
        return self.failure(f"it answered {reply.status_code} {reply.reason} {said}".rstrip())

    def failure(self, cause: str) -> UserError:
        advice = "Try again later, or give files that hold the mentions and their ids."
        if self._source.keeps_replies:
            advice = (
                "The replies so far are kept, so run the same command again later. Without a "
                "network, see Working offline in docs/knowledge.md."
            )
        return UserError(f"{self._source.name} ({self.url}): {cause}. {advice}")
