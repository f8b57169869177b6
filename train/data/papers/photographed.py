"""Makes a shard from photos that people have captioned."""

from collections.abc import Sequence
from dataclasses import replace

from model.answering.models import Models
from model.core.errors import InputError
from model.core.pictures import load_picture
from model.perception.perceiver import complete_scene, read_scene
from train.core.command import Report
from train.core.scene_cache import no_pixels
from train.data.papers.caption_files import SourceCaption
from train.data.papers.preparing import Contents, grid_of
from train.data.papers.sources import CaptionedPhoto
from train.data.papers.text_stages import TextStages
from train.data.prepared.scenes import Picture


def contents(
    models: Models, stages: TextStages, report: Report, photos: Sequence[CaptionedPhoto]
) -> Contents:
    pictures, captioned = {}, []
    for photo in photos:
        try:
            image = load_picture(photo.path)
        except InputError as error:
            report(f"Skipped: {error}.")
            continue
        scene = complete_scene(models, read_scene(models, image))
        light = replace(scene, image=no_pixels(*image.shape[:2]))
        pictures[photo.path.name] = Picture(light, grid_of(models, image))
        read = [line.text for line in scene.lines]
        captioned += [SourceCaption(photo.path.name, caption, read) for caption in photo.captions]
    return pictures, stages.rows(captioned)
