"""Reads out what a barcode or QR code holds. Nothing is opened or looked up."""

from collections.abc import Iterator

from model.answering.claims import Claim
from model.answering.models import Models
from model.answering.policy import Basis
from model.answering.query import Query
from model.answering.skills.skill import Skill, likeliest
from model.core import phrases
from model.core.answer import Evidence, Finding, declined
from model.core.scene import Scene
from model.perception.barcodes import Barcode, read_barcodes

MAX_CODES, MAX_CHARACTERS = 4, 400
NOT_DECODED = 0.9
"""What the refusal is worth. Only figures that a leading model and OCR both read are worth more."""


def name_of(code: Barcode) -> str:
    return phrases.QR_CODE if code.is_qr else phrases.BARCODE


def _clause(code: Barcode) -> str:
    if not code.text:
        return phrases.CODE_NOT_TEXT.format(name=name_of(code))
    if len(code.text) > MAX_CHARACTERS:
        start = code.text[:MAX_CHARACTERS]
        return phrases.CODE_STARTS.format(
            name=name_of(code), text=start.rpartition(" ")[0] or start
        )
    wording = phrases.VALUE if code.text.isdecimal() else phrases.CODE_SAYS
    return wording.format(name=name_of(code), value=code.text)


def read_out(codes: list[Barcode]) -> Finding:
    codes = codes[:MAX_CODES]
    evidence = tuple(Evidence(code.text, code.box, 1.0, "object") for code in codes)
    clause = phrases.one_clause([_clause(code) for code in codes])
    finding = Finding(clause, "answered", "barcode", evidence, codes[0].text)
    return finding if all(code.checked for code in codes) else finding.hedged(phrases.GUESS)


def answer_code(scene: Scene, question: str = "") -> Finding:
    codes = read_barcodes(scene.image)
    wanted = [code for code in codes if code.is_qr == ("qr" in question.casefold())]
    if not codes:
        return declined(phrases.NO_BARCODE, "barcode")
    return read_out(wanted if question and wanted else codes)


def only_a_code(scene: Scene) -> Finding | None:
    """For a picture that has a code, and no words to speak of."""
    words = sum(sum(map(str.isalpha, word.text)) > 2 for word in scene.words)
    codes = [code for code in read_barcodes(scene.image) if code.checked] if words < 3 else []
    return read_out(codes) if codes else None


def with_code_named(scene: Scene, description: Finding) -> Finding:
    """Nobody asks for a code that they do not know is there."""
    code = next((code for code in read_barcodes(scene.image) if code.checked), None)
    return (
        description.followed_by(phrases.HAS_CODE.format(name=name_of(code)))
        if code
        else description
    )


def _asked_for(_: Models, query: Query) -> Iterator[Claim]:
    found = answer_code(query.page.scene, query.request.question)
    yield Claim(found, Basis.PIXELS, 1.0 if found.evidence else NOT_DECODED)


def _by_itself(_: Models, query: Query) -> Iterator[Claim]:
    if found := only_a_code(query.page.scene):
        yield Claim(found, Basis.PIXELS)


ASKED_FOR = Skill(likeliest("barcode"), _asked_for, Basis.PIXELS, by_code=True)
BY_ITSELF = Skill(likeliest("identify"), _by_itself, Basis.PIXELS, by_code=True)
