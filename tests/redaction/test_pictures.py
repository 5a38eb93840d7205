import io
import re
from decimal import Decimal

import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageSequence
from redaction.samples import (
    BLACK,
    RED,
    WHITE,
    brightest,
    lines,
    marked,
    pages,
    pdf_bytes,
    shows_red,
)

from answerprobe.errors import InputError

BOX, AREA = "10,20,30,10", (10, 20, 40, 30)


def saved(picture, format, **options):
    picture.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("mode", "format"),
    [("RGB", "BMP"), ("RGBA", "PNG"), ("P", "GIF"), ("P", "PNG"), ("CMYK", "TIFF"), ("1", "PNG")],
)
def test_a_box_turns_its_pixels_black_and_no_others(copy_of, mode, format):
    copy = copy_of(saved(marked().convert(mode), format), BOX)

    meant = marked()
    meant.paste(BLACK, AREA)
    assert ImageChops.difference(Image.open(copy.path), meant).getbbox() is None


@pytest.mark.parametrize("format", ["JPEG", "TIFF", "WEBP"])
@pytest.mark.parametrize(
    ("orientation", "stored"), [(6, "ROTATE_90"), (3, "ROTATE_180"), (2, "FLIP_LEFT_RIGHT")]
)
def test_boxes_are_measured_on_the_upright_photo_whose_metadata_goes(
    copy_of, format, orientation, stored
):
    exif = Image.Exif()
    exif.update({0x0112: orientation, 0x013B: "Zoe Quill"})
    photo = saved(marked().transpose(Image.Transpose[stored]), format, exif=exif, icc_profile=b"ZQ")

    path = copy_of(photo, "6,16,38,18").path

    copy = Image.open(path)
    assert (copy.size, copy.info, shows_red(copy)) == ((120, 80), {}, False)
    assert b"Quill" in photo
    assert b"Quill" not in path.read_bytes()


def test_nothing_stays_hidden_under_transparency(copy_of):
    picture = Image.new("RGBA", (120, 80), (*RED, 0))

    copy = Image.open(copy_of(saved(picture, "PNG"), BOX).path)

    assert sorted(copy.getcolors()) == [(300, BLACK), (9300, WHITE)]


def test_sixteen_bits_of_grey_keep_their_shade(copy_of):
    copy = Image.open(copy_of(saved(Image.new("I;16", (9, 9), 0x8000), "PNG")).path)

    assert copy.getpixel((0, 0)) == (128, 128, 128)


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP"])
@pytest.mark.parametrize(
    ("extent", "covered"), [("", [1, 1, 1]), ("page 3", [0, 0, 1]), ("from 1.5 to 1.6", [0, 1, 0])]
)
def test_an_animation_keeps_its_frames_and_each_its_boxes(copy_of, format, extent, covered):
    first, *rest = (Image.new("RGB", (120, 80), (shade,) * 3) for shade in (100, 150, 200))
    moving = saved(first, format, save_all=True, append_images=rest, duration=1000)

    copy = Image.open(copy_of(moving, f"{BOX} {extent}").path)

    assert [brightest(each, AREA) == 0 for each in ImageSequence.Iterator(copy)] == covered


def test_the_pages_of_a_scan_become_those_of_a_pdf(copy_of):
    scan = saved(marked(), "TIFF", save_all=True, append_images=[marked((60, 90))])

    copy = copy_of(scan, "9,19,32,12 page 2")

    assert [shows_red(page) for page in pages(copy.path)] == [True, False]


@pytest.mark.parametrize(
    "page", ["", "/Rotate 90", "/Rotate 180", "/Rotate 270/CropBox[9 60 250 190]"]
)
def test_secrets_in_a_pdfs_text_are_boxed_and_no_text_is_left(copy_of, page):
    first = lines("Thank you, *ZOE*", "*Quill*. Total: $*83.90*", "To *Zoe Qu-*", "*ill* and *Zoe*")
    mail = pdf_bytes(first, lines("*Quill* has ordered"), page=page, author="Zoe Quill")

    copy = copy_of(mail, strings=["Zoe Quill"], amounts=[Decimal("83.9")])

    assert [shows_red(each) for each in pages(mail) + pages(copy.path)] == [1, 1, 0, 0]
    assert [each.size for each in pages(copy.path)] == [each.size for each in pages(mail)]
    assert (copy.found, copy.words.split()[:3]) == (4, ["Thank", "you,", "[removed]."])
    pdf = pypdfium2.PdfDocument(copy.path)
    assert [each.get_textpage().count_chars() for each in pdf] == [0, 0]
    assert not any(pdf.get_metadata_dict().values())
    assert not re.search(b"Quill|Font", copy.path.read_bytes())


def test_a_note_stuck_on_a_pdf_is_searched_too(copy_of):
    note = "/Annots[<</Subtype/FreeText/F 4/Rect[0 0 300 200]/AP<</N 4 0 R>>>>]"
    form = ("/Subtype/Form/BBox[0 0 300 200]", lines("", "For *Zoe Quill*"))
    mail = pdf_bytes(lines("Order"), page=note, more=[form])

    assert shows_red(pages(copy_of(mail).path)[0])
    assert not shows_red(pages(copy_of(mail, strings=["Zoe Quill"]).path)[0])


def test_a_box_on_a_turned_page_is_measured_as_the_page_is_shown(copy_of):
    mail = pdf_bytes(*["1 0 0 rg 20 10 10 30 re f"] * 2, page="/Rotate 90")

    first, second = pages(copy_of(mail, f"{BOX} page 2").path)

    assert (shows_red(first), shows_red(second)) == (True, False)
    assert brightest(second, (20, 40, 80, 60)) == 0


@pytest.mark.parametrize(
    ("content", "box", "message"),
    [
        (saved(marked(), "PNG"), "100,0,21,5", "outside the picture, which is 120 wide and 80"),
        (saved(marked(), "PNG"), f"{BOX} page 2", "past the last page"),
        (saved(marked(), "PNG"), f"{BOX} from 2", "no video"),
        (saved(marked(), "PNG")[:70], BOX, "damaged image"),
        (saved(Image.new("1", (9000, 9000)), "PNG"), BOX, "80 megapixels"),
        (pdf_bytes("", page="/Rotate 90"), "250,0,9,9", "outside page 1, which is 200 wide"),
        (pdf_bytes(""), f"{BOX} page 2", "past the last page"),
        (pdf_bytes("").replace(b"300 200", b"9000 9000"), BOX, "80 megapixels"),
        (pdf_bytes(*[""] * 201), BOX, "200 pages"),
        (b"%PDF-1.4 cut off", BOX, "damaged PDF"),
    ],
    ids=range(10),
)
def test_a_box_or_file_that_does_not_fit_is_refused(copy_of, content, box, message):
    with pytest.raises(InputError, match=message):
        copy_of(content, box)
