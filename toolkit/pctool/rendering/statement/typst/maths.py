"""A formula's MathML as Typst, so that the PDF shows the very characters that the page does.

Pandoc's own Typst uses names of symbols that Typst has dropped, and leaves `&` to mean alignment.
"""

from xml.etree.ElementTree import Element, fromstring

from pctool.rendering.statement.typst.compiler import literal

_ABOVE = {"‾": "overline", "¯": "overline", "\u0305": "overline", "⏞": "overbrace"}
_BELOW = {"_": "underline", "\u0332": "underline", "¯": "underline", "⏟": "underbrace"}
# What each script is attached to, and where.
_SCRIPTS = {
    "msub": ("scripts", "b"),
    "msup": ("scripts", "t"),
    "msubsup": ("scripts", "bt"),
    "munder": ("limits", "b"),
    "mover": ("limits", "t"),
    "munderover": ("limits", "bt"),
}
_NOTHING = '""'


def as_typst(mathml: str) -> str:
    root = fromstring(mathml.replace(' xmlns="http://www.w3.org/1998/Math/MathML"', ""))
    body = _convert(root)
    return f"$ {body} $" if root.get("display") == "block" else f"${body}$"


def _convert(element: Element) -> str:
    if element.tag == "annotation":
        return ""
    if element.tag in ("mi", "mn", "mo", "mtext", "ms"):
        return _token(element)
    if element.tag == "mspace":
        return f"#h({float(element.get('width', '0').removesuffix('em'))}em);"
    if element.tag == "mtable":
        return _table(element)
    parts = [_convert(child) for child in element]
    if element.tag in _SCRIPTS:
        return _scripted(element, [part or _NOTHING for part in parts])
    return _layout(element, parts)


def _layout(element: Element, parts: list[str]) -> str:
    whole, first, last = ("".join(some) or _NOTHING for some in (parts, parts[:1], parts[-1:]))
    match element.tag:
        case "mfrac" if element.get("linethickness") == "0":
            return f"vec(delim: #none, {first}, {last})"
        case "mfrac":
            return f"frac({first}, {last})"
        case "msqrt":
            return f"sqrt({whole})"
        case "mroot":
            return f"root({last}, {first})"
        case "menclose" if element.get("notation") == "box":
            return f"#box(stroke: 0.5pt, inset: 3pt, baseline: 3pt, ${whole}$);"
        case "menclose":
            return f"cancel({whole})"
        case "mphantom":
            return f"#hide(${whole}$);"
        case "mstyle" if element.get("displaystyle") == "true":
            return f"display({whole})"
        case "mrow" if any(_grows(edge) for edge in (*element[:1], *element[-1:])):
            return f"lr({whole})"
    return "".join(parts)


def _grows(element: Element) -> bool:
    return element.get("stretchy") == "true" and not element.get("minsize")


def _token(element: Element) -> str:
    text = (element.text or "").replace("\u2061", "")  # it only says that a function is applied
    if not text:
        return ""
    if element.get("class") == "code":
        return f"#raw({literal(text)});"
    if element.tag in ("mtext", "ms"):
        return f"upright({literal(text)})"
    is_upright = element.get("mathvariant") == "normal"
    if len(text) > 1 and text.isalpha() and (is_upright or text.isascii()):
        return f"op({literal(text)})"
    signs = "".join(f"\\u{{{ord(c):x}}}" if c.isascii() else f"\\{c}" for c in text)
    if size := element.get("minsize"):
        return f"stretch({signs}, size: #{float(size.removesuffix('%'))}%)"
    if _grows(element) and element.get("form") == "infix":
        return f"mid({signs})"
    if element.tag == "mi" and text.isalpha():
        return f"upright({signs})" if is_upright else signs
    if text == "&":
        return f'class("binary", {signs})'
    is_bar = text == "∥" and element.get("form")
    return f'class("normal", {signs})' if is_bar or text in ("/", ".", "!", "?") else signs


def _scripted(element: Element, parts: list[str]) -> str:
    mark = element[1].text or ""
    if element[1].get("accent") == "true" and len(parts) == 2:
        if named := (_ABOVE if element.tag == "mover" else _BELOW).get(mark):
            return f"{named}({parts[0]})"
        if element.tag == "mover" and len(mark) == 1:
            return f"accent({parts[0]}, {parts[1]})"
    if element.tag == "msup" and mark and not mark.strip("\u2032\u2033\u2034"):
        count = sum(ord(prime) - 0x2031 for prime in mark)
        return f"attach({parts[0]}, tr: primes(#{count}))"
    kind, places = _SCRIPTS[element.tag]
    scripts = ", ".join(f"{at}: {part}" for at, part in zip(places, parts[1:], strict=True))
    return f"attach({kind}({parts[0]}), {scripts})"


def _table(table: Element) -> str:
    """In aligned equations a row is one cell, with alignment points in it."""
    sides = [cell.get("columnalign", "center") for cell in table[0]] if len(table) else []
    rows = [[_convert(cell) or _NOTHING for cell in row] for row in table]
    if sides[:2] == ["right", "left"]:
        return f"mat(delim: #none, {'; '.join('&'.join(row) for row in rows)})"
    side = "left" if set(sides) == {"left"} else "center"
    cells = "; ".join(", ".join(row) for row in rows) or _NOTHING
    return f"mat(delim: #none, align: #{side}, column-gap: #1em, {cells})"
