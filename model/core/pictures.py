"""Opens picture files as upright RGB, or refuses them by name."""

import os
import stat
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from model.core.errors import InputError, first_line
from model.core.scene import Pixels

MAX_MEGAPIXELS = 120
MAX_MEGABYTES = 400
WORKING_SIDE = 4096
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "TIFF", "BMP", "GIF")

pillow_heif.register_heif_opener()


def load_picture(path: str | os.PathLike[str]) -> Pixels:
    """The format comes from the file's content, never from its name."""
    with _opened(Path(path)) as picture:
        scale = WORKING_SIDE / max(picture.size)
        if scale < 1:
            picture.draft(None, (int(picture.width * scale), int(picture.height * scale)))
        return shrink(_to_rgb(ImageOps.exif_transpose(picture)), WORKING_SIDE)


def from_array(pixels: np.ndarray) -> Pixels:
    """An RGBA array, made ready as a file would be."""
    return shrink(_to_rgb(Image.fromarray(pixels)), WORKING_SIDE)


def is_picture(path: Path) -> bool:
    """Whether the file starts like a picture, be it whole or not."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS):
            return True
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return False


def shrink(image: Pixels, side: int) -> Pixels:
    """The picture with its longer side at most `side` pixels."""
    scale = side / max(image.shape[:2])
    if scale >= 1:
        return image
    size = max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1)
    return np.asarray(Image.fromarray(image).resize(size, Image.Resampling.BILINEAR))


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    too_large = f"{path} is over the limit of {MAX_MEGAPIXELS} megapixels"
    _check_file(path)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as picture:
            if picture.width * picture.height > MAX_MEGAPIXELS * 1e6:
                raise Image.DecompressionBombError
            yield picture
    except Image.DecompressionBombError:
        raise InputError(too_large) from None
    except UnidentifiedImageError:
        raise InputError(
            f"{path} is not a JPEG, PNG, WebP, HEIC, TIFF, BMP or GIF picture"
        ) from None
    except PermissionError:
        raise InputError(f"{path} cannot be read: permission denied") from None
    except Exception as error:  # each decoder has its own ways to fail
        raise InputError(f"{path} is a broken picture: {first_line(error)}") from None


def _check_file(path: Path) -> None:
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
