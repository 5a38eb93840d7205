"""Files to redact, and ways to look into their copies that share no code with the product."""

import io
import os
import shutil
import subprocess

import pypdfium2
import pytest
from PIL import Image, ImageChops

RED, BLACK, WHITE = (255, 0, 0), (0, 0, 0), (255, 255, 255)


def require_ffmpeg():
    if not shutil.which("ffmpeg"):
        give_up = pytest.fail if os.environ.get("ANSWERPROBE_REQUIRE_BROWSER") else pytest.skip
        give_up("No ffmpeg on PATH.")


def ffmpeg(options, *last):
    require_ffmpeg()
    command = ["ffmpeg", "-v", "error", "-y", *options.split(), *last]
    return subprocess.run(command, capture_output=True, check=True).stdout


def frames(video):
    stream, found = io.BytesIO(ffmpeg("-i", video, "-c:v", "ppm", "-f", "image2pipe", "-")), []
    while stream.readline():
        size = tuple(map(int, stream.readline().split()))
        stream.readline()
        found.append(Image.frombytes("RGB", size, stream.read(3 * size[0] * size[1])))
    return found


def pages(pdf):
    return [page.render(2).to_pil().convert("RGB") for page in pypdfium2.PdfDocument(pdf)]


def marked(size=(120, 80), area=(10, 20, 40, 30)):
    """A white picture on which the one private thing is red."""
    picture = Image.new("RGB", size, WHITE)
    picture.paste(RED, area)
    return picture


def shows_red(picture):
    red, green, _ = picture.convert("RGB").split()
    return ImageChops.subtract(red, green).getextrema()[1] > 70


def brightest(picture, area):
    return max(high for _, high in picture.convert("RGB").crop(area).getextrema())


def pdf_bytes(*contents, page="", author="nobody", more=()):
    """Return a PDF with a page of 300 by 200 points for each content stream."""
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    first = 4 + len(more)
    kids = " ".join(f"{first + 2 * n} 0 R" for n in range(len(contents)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(contents)}>>",
        f"<</Author({author})>>",
        *(f"<<{head}{font}/Length {len(body)}>>stream\n{body}\nendstream" for head, body in more),
    ]
    for content in contents:
        stream = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]{font}{stream}{page}>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 3 0 R>>\n%%EOF".encode("latin-1")


def lines(*texts):
    """Return a page's content. What stands between asterisks is red."""
    shown = []
    for text in texts:
        parts = enumerate(text.split("*"))
        shown += [*(f"{n % 2} 0 0 rg ({part}) Tj" for n, part in parts), "T*"]
    return f"BT /F 12 Tf 18 TL 30 160 Td {' '.join(shown)} ET"
