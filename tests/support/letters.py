"""A letter in 11-point type, and what a cheap webcam sees of it in a hand."""

import textwrap
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rapidfuzz.distance import Levenshtein

PARAGRAPHS = [
    "Thank you for telling us that you have moved. We closed the account for your old address on"
    " {day} March 2031, and the final reading that we took from the meter was {code}.",
    "Please fill in the enclosed form and send it back within 28 days. If it reaches us later than"
    " that, we may have to estimate what you have used, which often costs more.",
    "Your new standing charge is {pence} pence a day. The first payment of {amount} will be taken"
    " from your bank on {day} April, and the same sum will follow on that date in each month.",
    "An engineer will call to fit a smaller valve beside the boiler. Somebody over eighteen must be"
    " at home, and the cupboard should be cleared beforehand so that the pipes can be reached.",
    "If you find it hard to pay, ring 020 7946 {phone} between nine and five on any weekday. We can"
    " spread the balance over a longer time, or put you in touch with free advice.",
    "We keep a list of customers who need extra help during a power cut. Joining costs nothing."
    " Quote reference {code} and we will add your name while you wait.",
    "Prices are fixed until the autumn. After that we will write again, giving at least six weeks"
    " of notice before anything changes, and you may then leave without a fee.",
    "Should you disagree with any figure above, write to the complaints team at the address below."
    " They will reply within ten working days and explain how the total was worked out.",
    "Meters are read twice a year. You can also send us your own reading by post or telephone,"
    " which keeps each bill close to the truth and avoids a large correction later.",
    "A copy of this letter has gone to your landlord, who owns the pipework behind the kitchen"
    " wall and must agree before any of it is moved or replaced.",
    "Our vans carry a green badge, and every caller can show a card with a photograph. When in"
    " doubt, leave the chain on the door and check with us first.",
    "Last winter the average household in your street used {pence} units a week. Turning the"
    " thermostat down by one degree would save about a tenth of that.",
    "You may have these pages in large type, in braille or as a recording. Just tick the box on"
    " the back of the form, or tell whoever answers when you next ring.",
]
FONTS = ("DejaVuSans", "STIXGeneral", "DejaVuSerif", "cmr10", "cmss10")
WIDTH, HEIGHT = 1654, 2339


def letter(seed):
    """An A4 page at 200 dots to the inch, and its text."""
    random, page = np.random.default_rng(seed), Image.new("RGB", (WIDTH, HEIGHT), (235, 233, 228))
    face = Path(matplotlib.get_data_path(), f"fonts/ttf/{FONTS[seed % len(FONTS)]}.ttf")
    draw, font, top, rows = ImageDraw.Draw(page), ImageFont.truetype(face, 11 * 200 / 72), 200, []
    for paragraph in random.permutation(PARAGRAPHS):
        day, pence, phone, code = random.integers((1, 20, 1000, 10**6), (29, 99, 9999, 10**7))
        amount = f"{random.uniform(20, 300):.2f}"
        text = paragraph.format(day=day, pence=pence, phone=phone, code=code, amount=amount)
        for row in textwrap.wrap(text, int(1300 * len(text) / font.getlength(text))):
            draw.text((160, top), row, (35, 35, 40), font)
            top, rows = top + 48, [*rows, row]
        top += 48
    return np.asarray(page), " ".join(rows)


def filmed(page, size, height, middle=0.5, seed=0, frames=8):
    """The page is `height` frames high, with this share of it above the frame's middle.

    The hand shakes and leans, glare wanders, and there is soft focus, noise and JPEG loss.
    """
    random, scale = np.random.default_rng(seed), height * size[1] / len(page)
    tilt, lean, spot = random.uniform(-2, 2), random.normal(0, 1e-5, 2), random.uniform(0.4, 0.6, 2)
    y, x = np.ogrid[: size[1], : size[0]]
    shot = []
    for _ in range(frames):
        move = np.eye(3)
        move[:2] = cv2.getRotationMatrix2D((0, 0), tilt + random.normal(0, 0.15), scale)
        move[2, :2] = lean + random.normal(0, 2e-6, 2)
        placed, centred = np.eye(3), np.eye(3)
        placed[:2, 2] = np.divide(size, 2) + random.normal(0, 2.5, 2)
        centred[:2, 2] = -WIDTH / 2, -middle * HEIGHT
        soft = cv2.GaussianBlur(page, (0, 0), 0.3 / scale)
        frame = cv2.warpPerspective(
            soft, placed @ move @ centred, size, borderValue=(120, 110, 100)
        )
        across, down = (spot := spot + random.normal(0, 0.02, 2)) * size
        glare = 0.35 * np.exp(-((x - across) ** 2 + (y - down) ** 2) / (2 * (size[1] / 9) ** 2))
        frame = frame + (255 - frame) * glare[..., None].astype(np.float32)
        frame = cv2.GaussianBlur(frame, (0, 0), random.uniform(1.0, 1.25))
        frame += 4 * random.standard_normal((*size[::-1], 1), np.float32)
        jpeg = cv2.imencode(
            ".jpg", frame.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 75]
        )
        shot.append(cv2.imdecode(jpeg[1], cv2.IMREAD_COLOR))
    return shot


def wrong_characters(read, text):
    return Levenshtein.distance(" ".join(read.split()), text)


def wrong_words(read, text):
    """Lost, added or changed."""
    return Levenshtein.distance(read.split(), text.split())
