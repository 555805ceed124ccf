"""Sends a job once, however often the request has to be repeated."""

import json
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from app.cli import inputs, job_options
from app.cli.client import gateway, new_key
from app.cli.documents import Jsdl
from app.cli.failures import Exit, Failure, Json, Refusal, spell_finding
from app.cli.output import note
from app.cli.places import Place

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Submission:
    def __init__(
        self, place: Place, document: Json | Jsdl, options: Json, files: Sequence[str], key: str | None
    ) -> None:
        self.interrupted = False
        """Whether Ctrl-C came while the request was under way."""
        self._place = place
        self._key = key or new_key()
        self._is_jsdl = isinstance(document, Jsdl)
        self._inputs = inputs.Inputs(place, files, None if self._is_jsdl else self._key)
        self._key_is_new = key is None
        self.templates: list[Json] = []
        """As they are sent. JSDL has none."""
        if isinstance(document, Jsdl):
            self._is_array = False
            self._content, self._media_type = document
            self._params = job_options.jsdl_parameters(options)
            return
        request = job_options.with_options(document, options)
        self.templates = job_options.templates_of(request)
        if staging := self._inputs.staging():
            for template in self.templates:
                job_options.extend(template, "staging", staging)
        self._is_array = job_options.is_array_request(request)
        self._media_type, self._params = "application/json", {}
        try:
            self._content = json.dumps(request, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise Failure("An argument, variable or file name is not UTF-8. Pass such data inside a file.") from None

    def translate(self) -> Json:
        return self._post(f"{self._place.drms}/translate")

    def send(self) -> Json:
        """The new job or array."""
        try:
            if self._is_jsdl or (self._inputs.files and self._key_is_new):  # A long upload should not be in vain.
                self._check()
            path = f"{self._place.session}/{'arrays' if self._is_array else 'jobs'}"
            self._inputs.upload()
        except KeyboardInterrupt:
            raise Failure("Interrupted. Nothing was submitted.", code=Exit.INTERRUPTED) from None
        unknown = f"The job may or may not exist. The same command with `--key {self._key}` is safe in either case."
        try:
            with self._first_interrupt_deferred():
                return self._post(path, {"Idempotency-Key": self._key})
        except KeyboardInterrupt:
            raise Failure(unknown, code=Exit.INTERRUPTED) from None
        except Failure as failure:
            if failure.code == Exit.UNAVAILABLE and failure.repeated:
                failure.lines.append(unknown)
            elif isinstance(failure, Refusal) and self._key_is_new and not failure.repeated:
                with suppress(Failure):
                    self._inputs.discard()
            raise

    def _check(self) -> None:
        translation = self.translate()
        for warning in translation["warnings"]:
            note(f"Warning: {spell_finding(warning)}")
        if translation["problems"] and self._key_is_new:
            raise Refusal(422, {"problems": translation["problems"]}, repeated=False)
        self._is_array = translation["isArray"]

    def _post(self, path: str, headers: dict[str, str] | None = None) -> Json:
        headers = {"Content-Type": self._media_type, **(headers or {})}
        return gateway().call("POST", path, content=self._content, params=self._params, headers=headers)

    @contextmanager
    def _first_interrupt_deferred(self) -> Iterator[None]:
        def on_signal(*_: Any) -> None:
            if self.interrupted:
                raise KeyboardInterrupt
            self.interrupted = True
            note("Waiting to hear what became of the job. Ctrl-C again leaves at once.")

        before = {number: signal.signal(number, on_signal) for number in STOP_SIGNALS}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
