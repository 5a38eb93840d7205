"""What the copies of images, PDFs and videos share: bare pixels, and black boxes in them."""

import io
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from PIL.PdfParser import PdfDict, PdfName, PdfParser

from answerprobe.shopping.audit.redaction.boxes import Box

MOST_MEGAPIXELS = 80
MOST_PAGES = 200


@dataclass(frozen=True)
class View:
    """A page, a frame or a moment of a copy."""

    label: str
    picture: Image.Image
    size: tuple[int, int]
    """In the units that boxes are given in."""

    def webp(self, width: int) -> bytes:
        small, file = self.picture.copy(), io.BytesIO()
        small.thumbnail((width, 4 * width))
        small.save(file, "WEBP", quality=70, method=2)
        return file.getvalue()


def burn(picture: Image.Image, boxes: Iterable[Box], what: str, scale: int = 1) -> None:
    """Paint `boxes`, whose unit is `scale` pixels."""
    for box in boxes:
        box.require_inside((-(-side // scale) for side in picture.size), what)
        left, top = box.x * scale, box.y * scale
        picture.paste("black", (left, top, left + box.width * scale, top + box.height * scale))


def write_pdf(target: Path, pages: Iterable[Image.Image], count: int, scale: int) -> None:
    """Write each picture as a page, and nothing else."""
    # Pillow's own writer is lossy and holds all pages at once; PDFium's adds the local time.
    with target.open("w+b") as file, PdfParser(f=file, mode="w+b") as pdf:
        pdf.start_writing()
        pdf.write_header()
        pdf.pages.extend(pdf.next_object_id(0) for _ in range(count))
        pdf.write_catalog()
        for number, page in enumerate(pages):
            image = pdf.write_obj(
                None,
                stream=zlib.compress(page.tobytes()),
                Type=PdfName("XObject"),
                Subtype=PdfName("Image"),
                Width=page.width,
                Height=page.height,
                Filter=PdfName("FlateDecode"),
                ColorSpace=PdfName("DeviceRGB"),
                BitsPerComponent=8,
            )
            size = (page.width / scale, page.height / scale)
            pdf.write_page(
                number,
                Resources=PdfDict(XObject=PdfDict(image=image)),
                MediaBox=[0, 0, *size],
                Contents=pdf.write_obj(None, stream=b"%f 0 0 %f 0 0 cm /image Do" % size),
            )
        pdf.write_xref_and_trailer()
