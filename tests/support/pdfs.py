"""Small PDFs, written operator by operator, for what no drawing library would make."""

import zlib

import numpy as np

FONT = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding {} >>"


def text(x, y, words, size=12, before=""):
    return f"q {before} BT /F1 {size} Tf {x} {y} Td ({words}) Tj ET Q\n"


def stream(data, entries=""):
    data = data.encode("cp1252") if isinstance(data, str) else data
    return b"<< /Length %d %s >>\nstream\n%s\nendstream" % (len(data), entries.encode(), data)


def lying(swaps):
    """A map that claims other letters than the font draws."""
    pairs = " ".join(f"<{ord(drawn):02x}> <{ord(said):04x}>" for drawn, said in swaps.items())
    return (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap 1 begincodespacerange"
        f" <00> <ff> endcodespacerange {len(swaps)} beginbfchar {pairs} endbfchar endcmap end end"
    )


def written(path, content, notes=(), letters="", picture=None, page=""):
    """One A4 page. `notes` are annotations' entries, and a `picture` is drawn with /Im Do."""
    picture = np.zeros((1, 1, 3), np.uint8) if picture is None else picture
    height, width = picture.shape[:2]
    numbers = [f"{8 + n} 0 R" for n in range(len(notes))]
    fields = " ".join(n for n, note in zip(numbers, notes, strict=True) if "/Widget" in note)
    form = f"/AcroForm << /Fields [{fields}] /DR << /Font << /F1 5 0 R >> >> >>" * bool(fields)
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {form} >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R {page}"
        f" /Annots [{' '.join(numbers)}]"
        " /Resources << /Font << /F1 5 0 R >> /XObject << /Im 7 0 R >> >> >>",
        stream(content),
        FONT.format("/ToUnicode 6 0 R" * bool(letters)),
        stream(letters),
        stream(
            zlib.compress(picture.tobytes()),
            f"/Subtype /Image /Width {width} /Height {height} /ColorSpace /DeviceRGB"
            " /BitsPerComponent 8 /Filter /FlateDecode",
        ),
        *(f"<< /Type /Annot {note} >>" for note in notes),
    ]
    file, places = b"%PDF-1.7\n", ""
    for number, body in enumerate(objects, 1):
        places += f"{len(file):010} 00000 n \n"
        body = body.encode("cp1252") if isinstance(body, str) else body
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    count = len(objects) + 1
    index = f"xref\n0 {count}\n0000000000 65535 f \n{places}trailer << /Size {count} /Root 1 0 R >>"
    path.write_bytes(file + f"{index}\nstartxref\n{len(file)}\n%%EOF\n".encode())
    return path
