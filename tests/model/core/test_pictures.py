import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from pillow_heif import as_plugin

from model.core.documents import open_document
from model.core.errors import InputError
from model.core.pictures import WORKING_SIDE, load_picture
from model.perception.perceiver import read_scene
from tests.support.pictures import SOUP, label

PICTURE = Image.fromarray(label(SOUP))
# The app can only decode these, so another package writes them.
Image.register_save("HEIF", as_plugin._save_heif)
Image.register_save_all("HEIF", as_plugin._save_all_heif)


def difference(path, expected=PICTURE):
    return np.abs(load_picture(path).astype(int) - np.asarray(expected.convert("RGB"))).mean()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "TIFF", "BMP"])
def test_each_format_opens_under_any_name(tmp_path, kind):
    path = tmp_path / "-\u5199\u771f caf\u00e9 [1].txt"
    PICTURE.save(path, kind)
    assert difference(path) < 3


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
def test_exif_rotation_is_applied_once(tmp_path, kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    PICTURE.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "p", kind, exif=exif.tobytes())
    assert difference(tmp_path / "p") < 3


@pytest.mark.parametrize(("mode", "kind"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "PNG")])
def test_other_colour_modes(tmp_path, mode, kind):
    converted = PICTURE.quantize() if mode == "P" else PICTURE.convert(mode)
    converted.save(tmp_path / "p", kind)
    assert difference(tmp_path / "p") < 3


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("scale", [257, 16])
def test_deep_grey_is_scaled_not_clipped(tmp_path, kind, scale):
    grey = PICTURE.convert("L")
    Image.fromarray(np.asarray(grey).astype(np.uint16) * scale).save(tmp_path / "p", kind)
    assert difference(tmp_path / "p", grey) < 2


@pytest.mark.parametrize("ink", [0, 255])
def test_print_on_a_transparent_ground_stays_visible(tmp_path, models, ink):
    picture = Image.new("RGBA", PICTURE.size, (ink, ink, ink, 0))
    picture.putalpha(Image.fromarray(255 - label(SOUP, ground="white")[..., 0]))
    picture.save(tmp_path / "p.png")
    assert "Tomato Soup" in read_scene(models, load_picture(tmp_path / "p.png")).text


def test_48_megapixels_are_read(tmp_path, models):
    PICTURE.resize((8000, 6000)).save(tmp_path / "p.jpg")
    image = load_picture(tmp_path / "p.jpg")
    assert max(image.shape) == WORKING_SIDE
    assert "Net weight 400 g" in read_scene(models, image).text


def png_claiming(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "does not exist"),
        (b"", "is empty"),
        (b"a shopping list", "is not a JPEG"),
        (png_claiming(100, 100), "is a broken picture"),
        (png_claiming(12_000, 11_000), "limit of 120 megapixels"),
        (png_claiming(90_000, 90_000), "limit of 120 megapixels"),
    ],
)
def test_bad_files_are_refused_by_name(tmp_path, content, reason):
    if content is not None:
        (tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.png.*{reason}"):
        load_picture(tmp_path / "bad.png")


def test_half_a_jpeg_is_refused_rather_than_half_read(tmp_path):
    PICTURE.save(tmp_path / "p.jpg")
    whole = (tmp_path / "p.jpg").read_bytes()
    (tmp_path / "p.jpg").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InputError, match="broken"):
        load_picture(tmp_path / "p.jpg")


@pytest.mark.parametrize("lost", [2, 8])
def test_a_jpeg_without_its_end_marker_opens(tmp_path, lost):
    PICTURE.save(tmp_path / "p.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "p.jpg").read_bytes()[:-lost])
    whole, cut = (load_picture(tmp_path / name) for name in ("p.jpg", "cut.jpg"))
    assert np.array_equal(whole[:-32], cut[:-32])


def test_avif_opens(tmp_path):
    PICTURE.save(tmp_path / "p", "AVIF")
    assert np.abs(load_picture(tmp_path / "p") - np.asarray(PICTURE, float)).mean() < 3


@pytest.mark.parametrize("primary", [0, 1])
def test_each_picture_of_a_heic_is_a_page(tmp_path, primary):
    first, second = (Image.new("RGB", (64, 48), colour) for colour in ("red", "blue"))
    first.save(
        data := io.BytesIO(), "HEIF", save_all=True, append_images=[second], primary_index=primary
    )
    (tmp_path / "two.heic").write_bytes(data.getvalue())  # under Wine, x265 logs to an open file
    document = open_document(tmp_path / "two.heic")
    assert [document.image(n)[9, 9].argmax() for n in range(len(document))] == [0, 2]
