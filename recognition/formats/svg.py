"""The tidy drawing as SVG."""

from xml.etree.ElementTree import Element, SubElement

from recognition.formats.page import DASHES, INK, PAPER, Page, colour_of, page_of
from recognition.formats.xmlio import serialise
from recognition.ink.document import Caption, Document

_LINES = {"stroke-linecap": "round", "stroke-linejoin": "round"}


def write(result: Document) -> bytes:
    page = page_of(result)
    size = {"width": str(page.width), "height": str(page.height), "viewBox": f"0 0 {page.width} {page.height}"}
    root = Element("svg", size, xmlns="http://www.w3.org/2000/svg")
    SubElement(root, "rect", width="100%", height="100%", fill=PAPER)
    place = f"scale({page.scale:.9g}) translate({-page.left:.15g} {-page.top:.15g})"
    style = {"stroke": INK, "stroke-width": f"{page.scene['line_width']:.4g}", **_LINES}
    lines = SubElement(root, "g", style, transform=place)
    for figure in page.scene["figures"]:
        look = page.look(figure)
        path = SubElement(lines, "path", d=figure["d"], fill=look.fill)
        if "pen" in figure:
            path.attrib |= {"stroke": look.colour, "stroke-width": f"{look.width:.4g}", "opacity": f"{look.opacity:g}"}
        if figure.get("dashed"):
            path.set("stroke-dasharray", " ".join(f"{share * look.width:.4g}" for share in DASHES))
    # Type is set in the page's pixels, since browsers round or clamp the font sizes of very small units.
    style = {"fill": INK, "font-family": "Helvetica, Arial, sans-serif", "text-anchor": "middle"}
    labels = SubElement(root, "g", style)
    for caption in page.captions():
        _add_caption(labels, caption)
    return serialise(root)


def _add_caption(parent: Element, caption: Caption) -> None:
    for line, baseline in Page.lines(caption):
        place = {"x": f"{caption['x']:.2f}", "y": f"{baseline:.2f}", "font-size": f"{caption['size']:.2f}"}
        text = SubElement(parent, "text", place)
        text.text = line
        if colour_of(caption) != INK:
            text.set("fill", colour_of(caption))
        if caption.get("doubtful"):
            text.set("font-style", "italic")
