"""`enrich --ask`: one question at a time, each about the default that now matters most.

The file is the only state. It is read again just before each answer is saved, so an edit made meanwhile is kept.
"""

import shutil
import textwrap
from pathlib import Path

import click

from argodds import api
from argodds.cli.enrich import move, own_format
from argodds.cli.streams import Reading, content, emit, report
from argodds.enrichment import Answers, apply
from argodds.enrichment.answers import Answer, Texts, spelled, split_id
from argodds.enrichment.questions import HOW_TO_ANSWER, Question, questions
from argodds.enrichment.saving import as_saved
from argodds_converters.documents import Written
from argodds_schemas.maps import Map
from argodds_schemas.problems import ArgoddsError, WriteError, printable
from argodds_schemas.results import rounded
from argodds_schemas.revisions import revision_of

_COMMANDS = "Add '; Smith 2020' to name a source. Enter or s skips, and q quits."
_WIDEST = 100


class Interview:
    def __init__(self, file: Path, output: Path, reading: Reading, thesis: str | None, memory: float):
        if output.exists() and file.exists() and not output.samefile(file):
            raise WriteError(f"{output}: exists", fix=f"To go on with it, run: argodds enrich {output} --ask")
        self._file = file
        self._output = output
        self._reading = reading
        self._thesis = thesis
        self._memory = memory
        self._asked: set[tuple[Texts, str]] = set()
        self._saved = 0

    def run(self) -> None:
        self._load()
        if self._waiting():  # a file that cannot be written is refused before any question
            self._rendered(revision_of(self._map, self._map))
        _say(f"Each answer is saved to {self._output}. {HOW_TO_ANSWER} {_COMMANDS}")
        try:
            while (waiting := self._waiting()) and self._ask(waiting[0], len(waiting)):
                self._asked.add((waiting[0].texts, waiting[0].id))
            if not waiting:
                _say("No default is left to ask about.")
        except (KeyboardInterrupt, EOFError):
            click.echo()
        _say(f"{self._saved} answer{' is' if self._saved == 1 else 's are'} saved.")

    def _load(self) -> None:
        """A file that has an error changes nothing here, so it still counts as edited."""
        saved = content(self._file)
        argument_map = api.loads(saved, **self._reading.arguments(self._file))
        self._analysis = api.analyze(argument_map, thesis=self._thesis, memory=self._memory)
        self._content, self._map = saved, argument_map

    def _waiting(self) -> list[Question]:
        defaults = self._analysis.model_copy(update={"numbers": [n for n in self._analysis.numbers if n.default]})
        return [each for each in questions(self._map, defaults) if (each.texts, each.id) not in self._asked]

    def _ask(self, question: Question, waiting: int) -> bool:
        """False if the author quits."""
        thesis = self._analysis.statements[question.thesis or ""]
        click.echo()
        _say(f"{thesis.text or question.thesis}  belief {rounded(thesis.belief)}, {waiting} to go", dim=True)
        texts = question.texts
        _say(texts.statement, "  Statement   ")
        if texts.conclusion:
            _say(texts.relation, " " * 14)
            _say(texts.conclusion, "  Conclusion  ")
        _say(question.wording, bold=True)
        while True:
            typed = input(f"[now {spelled(question.value, split_id(question.id)[1])}] > ")
            written, _, source = (part.strip() for part in typed.partition(";"))
            if written.lower() in ("", "s", "skip", "q", "quit", "exit"):
                return written.lower() in ("", "s", "skip")
            if written.lower() in ("?", "help"):
                _say(f"{HOW_TO_ANSWER} {_COMMANDS}")
                continue
            try:
                self._save(question, Answer(question.id, texts, written, source or None))
            except ArgoddsError as error:
                click.echo(str(error), err=True)
            else:
                return True

    def _save(self, question: Question, answer: Answer) -> None:
        if content(self._file) != self._content:
            self._load()
            _say(f"{self._file} has been edited meanwhile. The answer goes into the new version.")
        before, thesis = self._map, question.thesis or ""
        after, notes = apply(before, Answers((answer,)))
        written = self._rendered(after)
        after = as_saved(after, written)
        old, new = (api.beliefs(each, memory=self._memory) for each in (before, after))
        report([*notes, *written.notes], every=True)
        if after is before or written.text.encode(errors="surrogateescape") == self._content:
            return
        if content(self._file) != self._content or (self._file != self._output and self._is_taken()):
            raise WriteError(f"{self._output}: was written meanwhile, so nothing is saved", fix="Answer again.")
        emit(written.text, self._output)
        self._saved += 1
        if thesis in new:
            _say(move(after, thesis, old[thesis], new[thesis]), fg="green")
        if self._file != self._output:
            self._file, self._reading = self._output, self._reading._replace(format=None)
        self._load()

    def _rendered(self, argument_map: Map) -> Written:
        format = own_format(argument_map, self._file, self._output)
        return api.render(argument_map, path=self._output, format=format, memory=self._memory)

    def _is_taken(self) -> bool:
        return self._output.exists() and not self._output.samefile(self._file)


def _say(text: str, label: str = "", *, bold: bool = False, dim: bool = False, fg: str | None = None) -> None:
    width = max(40, min(_WIDEST, shutil.get_terminal_size().columns - 1))
    lines = textwrap.fill(printable(text), width, initial_indent=label, subsequent_indent=" " * len(label))
    click.secho(lines, bold=bold or None, dim=dim or None, fg=fg)
