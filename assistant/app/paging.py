"""The jobs that move between pages, of an opened file or of the camera's."""

from dataclasses import replace

from assistant.core import phrases
from assistant.sight.current_picture import CurrentPicture
from model.answering.pages.document import page_text, read_page
from model.core.answer import Answer
from model.core.errors import CancelCheck
from model.core.phrases import NO_SUCH_PAGE
from model.core.scene import Scene
from model.perception.pages import Pages


def turn_page(picture: CurrentPicture, which: str, check: CancelCheck) -> Answer | str:
    """The page's reading, or else a notice. `which` is "next", "previous" or a number."""
    gathering, pages = picture.gathering, picture.pages()
    if pages.document is None and which == "next" and pages.current + 1 >= len(pages):
        if picture.held:
            return phrases.DOCUMENT_END
        return _gather(picture, picture.as_a_page(picture.scene(check), check))
    steps = {"next": pages.current + 2, "previous": pages.current}
    if (index := pages.index_of(steps[which] if which in steps else int(which))) is None:
        return phrases.DOCUMENT_END if which == "next" else NO_SUCH_PAGE
    answer = read_page(pages, index, check)
    pages.current = gathering.current = index
    if pages.document is None:
        return answer.from_earlier()
    picture.scene(check)
    return answer


def _gather(picture: CurrentPicture, scene: Scene) -> str:
    gathering = picture.gathering
    if not scene.lines:
        return phrases.NO_PAGE_IN_VIEW
    if (known := gathering.index_of(scene)) is not None:
        return phrases.SAME_PAGE.format(page=known + 1)
    if not gathering.add(scene):
        return phrases.TOO_MANY_PAGES
    return phrases.PAGE_KEPT.format(page=gathering.current + 1)


def all_the_text(pages: Pages, scene: Scene, check: CancelCheck) -> str:
    if len(pages) < 2:
        return page_text(scene)
    return "\n\n".join(read_page(pages, n, check).text for n in range(len(pages)))


def with_pages_out_of_view(
    answer: Answer, pages: Pages, scene: Scene, check: CancelCheck
) -> Answer:
    """Marks the evidence that is on the camera's earlier pages."""
    if pages.document is not None:
        return answer
    gone = {n + 1 for n in range(len(pages)) if pages.scene(n, check) is not scene}
    evidence = tuple(
        replace(one, earlier=True) if one.page in gone else one for one in answer.evidence
    )
    return replace(answer, evidence=evidence)
