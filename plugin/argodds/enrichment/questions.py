"""Each number of a map as a question that needs no statistics, most influential first."""

from collections.abc import Iterator
from typing import NamedTuple

from argodds.enrichment.answers import Texts, split_id
from argodds.enrichment.defaults import Default, defaults_of
from argodds.enrichment.subjects import Subject, Subjects, table_entries, table_rows, text_of
from argodds_schemas.maps import TRUE_FALSE, Link, Map, Statement
from argodds_schemas.results import Analysis, NumberResult

HOW_TO_ANSWER = (
    "Write a chance as 85%, 0.85, 17/20, 1 in 20 or, as odds, 3:1. Write a strength as a number from 1 up, "
    "or as weak (2), moderate (4), strong (8), very strong (16), decisive (128) or absolute."
)
_SCALE = "(1 = not at all, 2 = weak, 4 = moderate, 8 = strong, 16 = very strong, 128 = decisive)"
_QUESTIONS = {
    "prior": "Leaving aside the reasons and evidence on the map, how likely is this statement?",
    "strength": "If the statement were true, by how many times would that {move} the odds of the conclusion? " + _SCALE,
    "likelihood.if_true": "If the conclusion were true, how likely would the statement be?",
    "likelihood.if_false": "If the conclusion were false, how likely would the statement be?",
    "chance.if_true": "If the statement were true, how likely would the conclusion be?",
    "chance.if_false": "If the statement were false, how likely would the conclusion be?",
    "reliability": "Taken as a sign {side} the conclusion, how often is a statement like this right?",
    "power": "If the statement were true, how likely would it be, by itself, to {cause} the conclusion?",
    "holds": "How likely is it that the statement bears on the conclusion at all?",
    "otherwise": "If the statement had nothing to do with the conclusion, how likely would the statement be?",
}
_UNDERCUT = (
    "If the statement were true, how many times less often would the reasoning that it is aimed at still work? "
    "(1 = no less often, 2 = half as often, 10 = one time in ten, absolute = never)"
)
_AS_EVIDENCE = "Taken as a sign {side} the conclusion, how many times more often is the statement right than wrong? "
_DEFAULTS = {
    "prior": ("statement", "Before any reasons are heard, how likely is such a statement, as a rule?"),
    "premise": ("premise of an argument", "How likely is such a premise, as a rule?"),
    "strength": ("support or attack", f"By how many times does such a reason change the odds, as a rule? {_SCALE}"),
    "inference": ("step of an argument", f"By how many times does such a step raise the odds, as a rule? {_SCALE}"),
    "rephrase": ("rephrase", f"By how many times does a rewording raise the odds of what it rewords? {_SCALE}"),
}


class Question(NamedTuple):
    id: str
    texts: Texts
    wording: str
    value: float
    is_default: bool
    source: str | None = None
    thesis: str | None = None


def questions(argument_map: Map, analysis: Analysis) -> Iterator[Question]:
    asker = _Asker(argument_map, analysis)
    # Rounding keeps the order of equals the same on every machine.
    return map(asker.question, sorted(analysis.numbers, key=lambda each: -float(f"{abs(each.leverage):.8g}")))


def default_questions(argument_map: Map) -> Iterator[Question]:
    settings = argument_map.settings
    for default, *_ in defaults_of(argument_map).values():
        texts, wording = Texts(_scope(default)), _DEFAULTS[default.key][1]
        yield Question(default.id, texts, wording, default.value(settings), default.stated(settings) is None)


def _scope(default: Default) -> str:
    among = {"": "", "tags": f" with the tag #{default.name}", "schemes": f" of the scheme '{default.name}'"}
    return f"Every {_DEFAULTS[default.key][0]}{among[default.group]} that has no number of its own"


class _Asker:
    def __init__(self, argument_map: Map, analysis: Analysis):
        self._map = argument_map
        self._subjects = Subjects(argument_map)
        self._kinds = {link.id: link.kind for link in analysis.links}
        self._tables: dict[str, tuple[dict[str, tuple[int, int]], list[tuple[str, ...]]]] = {}

    def question(self, number: NumberResult) -> Question:
        owner, key = split_id(number.id)
        subject = self._subjects.named(owner, key)
        assert subject is not None
        wording = self._wording(subject, key)
        row_id = (self._subjects.node_of_twin(subject) or owner) + number.id.removeprefix(owner)
        return Question(row_id, subject.texts, wording, number.value, number.default, number.source, number.thesis)

    def _wording(self, subject: Subject, key: str) -> str:
        if subject.statement is None:
            return self._of_link(self._map.links[subject.links[0]], key, subject.texts)
        statement = self._map.statements[subject.statement]
        if key != "prior":
            return self._of_entry(statement, key)
        if statement.states == TRUE_FALSE:
            return _QUESTIONS[key]
        return f"Leaving aside the reasons and evidence on the map, how likely is it to be '{statement.states[0]}'?"

    def _of_link(self, link: Link, key: str, texts: Texts) -> str:
        wording = _QUESTIONS[key]
        if key == "strength":
            wording = {"undercut": _UNDERCUT, "evidence": _AS_EVIDENCE + _SCALE}.get(
                self._kinds.get(link.id, ""), wording
            )
        if link.type == "support" and link.target in self._map.structures:
            wording = wording.replace("the conclusion", "that argument's premises")
        if len(link.premises) > 1:
            wording = wording.replace("the statement were true", "all these statements were true")
            wording = wording.replace("the statement were false", "one of these statements were false")
        if " and " in texts.relation:
            return wording.format(move="change", side="for or against", cause="bring about or prevent")
        if link.type == "support":
            return wording.format(move="raise", side="for", cause="bring about")
        return wording.format(move="lower", side="against", cause="prevent")

    def _of_entry(self, statement: Statement, key: str) -> str:
        if statement.key not in self._tables:
            self._tables[statement.key] = table_entries(self._map, statement), table_rows(self._map, statement)
        entries, rows = self._tables[statement.key]
        row, state = entries[key]
        parents = (text_of(self._map.find(name)) for name in statement.keys.given or ())
        conditions = " and ".join(f'"{text}" is {each}' for text, each in zip(parents, rows[row], strict=True))
        outcome = "this statement" if statement.states == TRUE_FALSE else f"it to be '{statement.states[state]}'"
        return f"If {conditions}, how likely is {outcome}?" if conditions else f"How likely is {outcome}?"
