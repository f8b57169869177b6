"""The work on a picture that no question changes, done before one is asked."""

from model.answering.captioning import perceive_all
from model.answering.models import Models
from model.answering.readers import seeing
from model.answering.text.page import Page
from model.core.errors import CancelCheck
from model.core.scene import Scene


def work_ahead(models: Models, scene: Scene, check: CancelCheck) -> None:
    """Each part keeps its own result. What every answer needs comes first."""
    page = Page(scene, models.intents)
    for statement in page.layout.statements:
        check()
        models.intents.printed(statement.text)
    for field in page.fields:
        check()
        page.named(field.label)
    if models.leads:
        return
    if models.perceives_all:
        perceive_all(models, scene, check)
    if models.vlm:
        models.vlm.look(scene, check, seeing.opening(page))
