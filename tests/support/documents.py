"""PDFs with a text layer, and scans."""

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image

from tests.support.pictures import label

BILL = [
    ("Northwind Water", 20),
    "Dear Ms Okafor,",
    "Your bill for the spring quarter is now ready.",
    "Please pay it by 14 May 2031 to avoid a late fee.",
    "",
    "Total due: $86.40",
]
APPOINTMENT = [
    ("Your appointment", 18),
    "We have booked a meter check for you.",
    "The engineer will call on 9 September 2031.",
    "",
    ("How to reach us", 18),
    "Phone: 020 7946 0312",
]


def pdf(path, pages):
    """A line is its text, or (text, type size)."""
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(path) as file:
        for lines in pages:
            figure, top = Figure((8.27, 11.69)), 0.9
            for line in lines:
                text, size = (line, 12) if isinstance(line, str) else line
                figure.text(0.12, top, text, size=size, parse_math=False)
                top -= size * 0.0018
            file.savefig(figure)
    return path


def scan(path, pages):
    """A TIFF, or a PDF with no text layer."""
    plain = ([x if isinstance(x, str) else (x[0], 48) for x in lines] for lines in pages)
    first, *rest = (Image.fromarray(label(lines, size=(1200, 760))) for lines in plain)
    first.save(path, save_all=True, append_images=rest)
    return path
