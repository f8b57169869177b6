"""Miniatures of TextCaps and VizWiz-Captions in their published files, and a server for them."""

import io
import json
import re
import threading
import zipfile
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

from tests.support.pictures import label

NAMES = ["Kestrel Lighting", "Harlow Bakery", "Norvik Tools", "Oakden Books", "Velmar Cycles"]
NAMES += ["Brindle Shoes"]
TRAINING = 4
PRECANNED = "Quality issues are too severe to recognize visual content."


def captions(name):
    return [
        f"A white sign that says {name} on a grey wall.",
        f"A white box of {name.split()[0]} brand cereal.",
        "A white sign on a grey wall.",
    ]


def _picture(name):
    picture = Image.fromarray(label([(name, 48)], size=(640, 320)))
    picture.save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def _zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def _splits():
    numbered = list(enumerate(NAMES))
    return {"train": numbered[:TRAINING], "val": numbered[TRAINING:]}


def textcaps():
    """By their paths on the server. Its validation pictures are among the training ones."""
    files = {}
    for split, pictures in _splits().items():
        rows = [
            {
                "image_id": f"{number:016x}",
                "image_name": f"{number:016x}",
                "image_path": f"{split}/{number:016x}.jpg",
                "image_width": 640,
                "image_height": 320,
                "image_classes": ["Billboard"],
                "set_name": split,
                "caption_id": 100 * number + index,
                "caption_str": caption,
                "caption_tokens": ["<s>", *caption.lower().split(), "</s>"],
                "reference_strs": captions(name),
            }
            for number, name in pictures
            for index, caption in enumerate(captions(name))
        ]
        whole = {"dataset_name": "textcaps", "dataset_type": split, "data": rows}
        files[f"data/textcaps/TextCaps_0.1_{split}.json"] = json.dumps(whole).encode()
    pictures = {f"train_images/{n:016x}.jpg": _picture(name) for n, name in enumerate(NAMES)}
    return files | {"images/train_val_images.zip": _zipped(pictures)}


def vizwiz():
    """One training picture is damaged, and one is missing."""
    files, annotations = {}, {}
    for split, pictures in _splits().items():
        names = {number: f"VizWiz_{split}_{number:08}.jpg" for number, _ in pictures}
        rows = [
            {
                "id": 100 * number + index,
                "image_id": number,
                "caption": caption,
                "is_precanned": caption == PRECANNED,
                "is_rejected": caption == "spam",
                "text_detected": True,
            }
            for number, name in pictures
            for index, caption in enumerate([*captions(name), PRECANNED, "spam"])
        ]
        images = [{"id": n, "file_name": x, "text_detected": True} for n, x in names.items()]
        whole = {"info": {}, "images": images, "annotations": rows}
        annotations[f"annotations/{split}.json"] = json.dumps(whole)
        contents = {
            f"{split}/{names[n]}": _picture(name) if n else b"broken"
            for n, name in pictures
            if n != 1
        }
        files[f"images/{split}.zip"] = _zipped(contents)
    return files | {"caption/annotations.zip": _zipped(annotations)}


class Server:
    def __init__(self, files):
        self.files, self.cut_at, self.takes_ranges = files, None, True
        self.sent = []
        """For each request, the file and the byte that it was sent from."""
        serve = self._serve

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                serve(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def _serve(self, request):
        if (content := self.files.get(path := request.path[1:])) is None:
            request.send_error(404)
            return
        tag = f'"{zlib.crc32(content)}"'
        start = int(re.search(r"\d+", request.headers.get("Range", "0"))[0])
        start *= self.takes_ranges and request.headers.get("If-Range", tag) == tag
        self.sent.append((path, start))
        if start >= len(content):
            request.send_response(416)
            request.send_header("Content-Range", f"bytes */{len(content)}")
        else:
            request.send_response(206 if start else 200)
        request.send_header("Content-Length", len(content[start:]))
        request.send_header("ETag", tag)
        request.end_headers()
        request.wfile.write(content[start : self.cut_at if path.endswith(".zip") else None])

    def close(self):
        self._server.shutdown()
        self._server.server_close()
