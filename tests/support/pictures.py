"""Pictures and videos of our own making. Every name on them is invented."""

import cv2
import numpy as np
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


def save(image, path, **options):
    Image.fromarray(image).save(path, **options)
    return path


def video(path, shots, rate=10):
    """`shots` are (picture, seconds). Each frame has a hand's tremor and a sensor's noise."""
    height, width = shots[0][0].shape[:2]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, (width, height))
    random = np.random.default_rng(0)
    for picture, seconds in shots:
        for _ in range(round(seconds * rate)):
            writer.write(handheld(picture, random)[..., ::-1].copy())
    writer.release()
    return path


def handheld(picture, random, tremor=3):
    moved = np.roll(picture, random.integers(-tremor, tremor + 1, 2), axis=(0, 1))
    return np.clip(moved + random.normal(0, 3, (*moved.shape[:2], 1)), 0, 255).astype(np.uint8)
