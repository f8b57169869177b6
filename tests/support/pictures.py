"""Pictures and videos of our own making. Every name on them is invented."""

import cv2
import numpy as np
import zxingcpp
from PIL import Image, ImageDraw, ImageFont

MEDICINE = [
    ("Velmarin 200 mg", 72),
    "24 coated tablets",
    "Adults: take 2 tablets every 6 hours.",
    "Children 6 to 12: take 1 tablet every 8 hours.",
    "MFG 03/2026",
    "EXP 11/2028",
]
SOUP = [("Harlow Farm", 84), ("Tomato Soup", 56), "Contains milk and celery.", "Net weight 400 g"]
RECEIPT = [
    ("Kestrel Stores", 44),
    "14 Mill Road",
    "Date: 03/04/2026",
    "Lamp oil        $7.50",
    "Subtotal        $7.50",
    "Tax        $0.60",
    "Total        $8.10",
    "Cash        $10.00",
    "Change        $1.90",
]


def label(lines, size=(960, 720), left=110, top=100, paper="white", ground=(96, 110, 122)):
    """A printed label on a plain ground. A line is its text, or (text, type size)."""
    picture = Image.new("RGB", size, ground)
    draw = ImageDraw.Draw(picture)
    draw.rectangle((left - 40, top - 40, size[0] - 60, size[1] - 60), fill=paper)
    for line in lines:
        text, height = (line, 34) if isinstance(line, str) else line
        draw.text((left, top), text, fill="black", font=ImageFont.load_default(height))
        top += round(height * 1.7)
    return np.asarray(picture)


def page(blocks, size=(1200, 900), height=24):
    """Print anywhere on a white page. A block is (left, top, lines)."""
    picture = Image.new("RGB", size, "white")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(height)
    for left, top, lines in blocks:
        for number, text in enumerate(lines):
            draw.text((left, top + round(1.5 * height * number)), text, fill="black", font=font)
    return np.asarray(picture)


def with_code(picture, text, kind="QRCode", at=(600, 380), scale=6):
    code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat[kind])
    whole = Image.fromarray(picture)
    whole.paste(Image.fromarray(np.asarray(code.to_image(scale=scale))), at)
    return np.asarray(whole)


def shifted(picture, right=0, down=0):
    """As if the camera had moved, with more of the ground where the picture was."""
    move = np.float32([[1, 0, right], [0, 1, down]])
    return cv2.warpAffine(picture, move, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def save(image, path, **options):
    Image.fromarray(image).save(path, **options)
    return path


def video(path, shots, rate=10):
    """`shots` are (picture, seconds). Each frame has a hand's tremor and a sensor's noise."""
    height, width = shots[0][0].shape[:2]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, (width, height))
    random = np.random.default_rng(0)
    for picture, seconds in shots:
        count = round(seconds * rate)
        shaken = [handheld(picture, random)[..., ::-1].copy() for _ in range(min(count, 5))]
        for number in range(count):
            writer.write(shaken[number % len(shaken)])
    writer.release()
    return path


def handheld(picture, random, tremor=3):
    moved = np.roll(picture, random.integers(-tremor, tremor + 1, 2), axis=(0, 1))
    return np.clip(moved + random.normal(0, 3, (*moved.shape[:2], 1)), 0, 255).astype(np.uint8)


def held_up(picture, tremor=8):
    random = np.random.default_rng(1)
    return [handheld(picture, random, tremor) for _ in range(12)]


def two_signs(left, right):
    """Each is its text and its shade of grey."""
    picture = Image.new("RGB", (960, 720), (40, 44, 48))
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(44)
    for (text, shade), x, y in ((left, 240, 270), (right, 720, 450)):
        draw.rectangle((x - 200, y - 170, x + 200, y + 170), fill=(shade,) * 3)
        draw.text((x, y), text, fill="black", font=font, anchor="mm")
    return np.asarray(picture)
