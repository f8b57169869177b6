"""Opens picture files as upright RGB, or refuses them by name."""

import io
import os
import stat
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from model.core.errors import InputError, first_line
from model.core.scene import Pixels

MEAN, SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
"""Of each channel, over the pictures of ImageNet."""
DETAIL, DETAIL_SIDE, SMALLEST_PART = 10, 640, 736
"""An edge is a step of so many levels at that size, which is more than a sensor's noise."""
MAX_MEGAPIXELS = 120
MAX_MEGABYTES = 400
WORKING_SIDE, MAX_SIDE = 4096, 30_000
MAX_PAGES = 1000
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF")

pi_heif.register_heif_opener()


def load_picture(path: str | os.PathLike[str], frame: int | None = None) -> Pixels:
    """The format comes from the file's content, never from its name."""
    with _opened(Path(path), frame) as picture:
        scale = _working_side(*picture.size) / max(picture.size)
        if scale < 1:
            picture.draft(None, (int(picture.width * scale), int(picture.height * scale)))
        try:
            picture.load()
        except OSError:
            if picture.format != "JPEG" or (ended := _with_its_end(Path(path))) is None:
                raise
            picture = ended
        return workable(_to_rgb(ImageOps.exif_transpose(picture)))


def _with_its_end(path: Path) -> Image.Image | None:
    """A JPEG that lacks little but its end marker. The decoder fills what it lacks with grey."""
    picture = Image.open(io.BytesIO(path.read_bytes() + b"\xff\xd9"))
    width, height = picture.size
    above_the_end = picture.crop(
        (max(width - 8, 0), max(height - 24, 0), width, max(height - 16, 1))
    )
    return None if np.all(np.asarray(above_the_end.convert("L")) == 128) else picture


def page_frames(path: Path) -> list[int | None]:
    """Each picture of a HEIC, and each of a TIFF but its thumbnails. Any other file is one page."""
    with _opened(path) as picture:
        if picture.format == "HEIF":
            return list(range(getattr(picture, "n_frames", 1)))
        if picture.format != "TIFF":
            return [None]
        frames = islice(enumerate(ImageSequence.Iterator(picture)), 2 * MAX_PAGES + 2)
        return [n for n, one in frames if not one.getexif().get(254, 0) & 1] or [None]


def _working_side(width: int, height: int) -> int:
    """A long screenshot keeps as many pixels as a photo does."""
    by_area = WORKING_SIDE * (0.75 * max(width, height) / min(width, height)) ** 0.5
    return min(max(WORKING_SIDE, round(by_area)), MAX_SIDE)


def workable(image: Pixels) -> Pixels:
    return shrink(image, _working_side(*image.shape[:2]))


def from_array(pixels: np.ndarray) -> Pixels:
    """An RGBA array, made ready as a file would be."""
    return workable(_to_rgb(Image.fromarray(pixels)))


def is_picture(path: Path) -> bool:
    """Whether the file starts like a picture, be it whole or not."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS):
            return True
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return False


def detailed_part(image: Pixels) -> tuple[Pixels, np.ndarray]:
    """Without any bare wall or table around it, and where its top left corner was.

    A network sees a picture at a fixed size, so what is held up to a webcam is then seen larger.
    """
    grey = cv2.cvtColor(shrink(image, DETAIL_SIDE), cv2.COLOR_RGB2GRAY)
    smooth = cv2.GaussianBlur(grey, (0, 0), 0.6)
    edges = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > DETAIL
    if not edges.any():
        return image, np.zeros(2, int)
    place = np.multiply(
        cv2.boundingRect(edges.astype(np.uint8)), max(image.shape) / max(grey.shape)
    )
    whole = np.array(image.shape[1::-1])
    least = max(SMALLEST_PART, whole.min() / 2)
    size = np.minimum(np.maximum(place[2:] + 0.04 * whole.max(), least), whole).astype(int)
    left, top = corner = (place[:2] + (place[2:] - size) / 2).astype(int).clip(0, whole - size)
    return np.ascontiguousarray(image[top : top + size[1], left : left + size[0]]), corner


def standardised(image: Pixels) -> np.ndarray:
    """(1, 3, height, width), as networks that learnt from ImageNet want it."""
    levels = (image.astype(np.float32) / 255 - np.array(MEAN, np.float32)) / np.array(
        SPREAD, np.float32
    )
    return np.ascontiguousarray(levels.transpose(2, 0, 1)[None])


def shrink(image: Pixels, side: int) -> Pixels:
    """The picture with its longer side at most `side` pixels."""
    scale = side / max(image.shape[:2])
    if scale >= 1:
        return image
    size = max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1)
    return np.asarray(Image.fromarray(image).resize(size, Image.Resampling.BILINEAR))


@contextmanager
def _opened(path: Path, frame: int | None = None) -> Iterator[Image.Image]:
    too_large = f"{path} is over the limit of {MAX_MEGAPIXELS} megapixels"
    check_file(path)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as picture:
            if frame is not None:
                picture.seek(frame)
            if picture.width * picture.height > MAX_MEGAPIXELS * 1e6:
                raise Image.DecompressionBombError
            yield picture
    except Image.DecompressionBombError:
        raise InputError(too_large) from None
    except UnidentifiedImageError:
        raise InputError(
            f"{path} is not a JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP or GIF picture, or a PDF"
        ) from None
    except PermissionError:
        raise InputError(f"{path} cannot be read: permission denied") from None
    except Exception as error:  # each decoder has its own ways to fail
        raise InputError(f"{path} is a broken picture: {first_line(error)}") from None


def check_file(path: Path) -> None:
    try:
        status = path.stat()
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {first_line(error)}") from None
    if stat.S_ISDIR(status.st_mode):
        raise InputError(f"{path} is a folder, not a picture")
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path} is not a picture file")
    if status.st_size == 0:
        raise InputError(f"{path} is empty")
    if status.st_size > MAX_MEGABYTES * 1e6:
        raise InputError(f"{path} is over the limit of {MAX_MEGABYTES} megabytes")


def _to_rgb(picture: Image.Image) -> Pixels:
    if picture.mode.startswith(("I", "F")):  # Pillow would clip deep grey to white
        deep = np.nan_to_num(np.asarray(picture, np.float32)).clip(0)
        picture = Image.fromarray((deep * (255 / max(deep.max(), 1e-6))).astype(np.uint8))
    if picture.has_transparency_data:
        picture = _flatten(picture.convert("RGBA"))
    return np.asarray(picture.convert("RGB"))


def _flatten(picture: Image.Image) -> Image.Image:
    """Put light print on black and anything else on white, so that it stays visible."""
    sample = np.asarray(picture.resize((256, 256), Image.Resampling.NEAREST))
    visible = sample[sample[..., 3] > 127][:, :3]
    light = visible.size > 0 and np.percentile(visible.mean(axis=1), 2) > 170
    ground = Image.new("RGBA", picture.size, "black" if light else "white")
    return Image.alpha_composite(ground, picture)
