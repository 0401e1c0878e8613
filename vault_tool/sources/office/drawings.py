"""The words and figures in charts and SmartArt, which Word and PowerPoint keep in parts of their own."""

from xml.etree.ElementTree import Element

from vault_tool.sources.office.cell_formats import shown
from vault_tool.sources.office.converted import one_line
from vault_tool.sources.office.package import Package


def chart_rows(package: Package, part: str | None) -> list[list[str]]:
    """A chart's data: its title and the series' names, then a row for each category."""
    if not part:
        return []
    chart = package.xml(part)
    series = list(chart.iter("ser"))
    title = "".join(text.text or "" for text in chart.iterfind("chart/title//t"))
    names = [one.findtext("tx//v", "") for one in series]
    columns = [_points(one, "val") or _points(one, "yVal") for one in series]
    categories = next(filter(None, (_points(one, "cat") or _points(one, "xVal") for one in series)), {})
    indexes = sorted({n for column in columns for n in column})
    rows = [[column.get(n, "") for column in (categories, *columns)] for n in indexes]
    return [[title, *names], *rows]


def _points(series: Element, axis: str) -> dict[int, str]:
    code = series.findtext(f"{axis}//formatCode")
    points: dict[int, str] = {}
    for point in series.iterfind(f"{axis}//pt"):
        text = point.findtext("v", "")
        try:
            text = shown(float(text), code) if code else text
        except ValueError:  # Such as #N/A.
            text = text.strip()
        points.setdefault(int(point.get("idx", 0)), text)
    return points


def diagram_items(package: Package, part: str | None) -> list[str]:
    """A list item for each box of a SmartArt diagram."""
    boxes = package.xml(part).iterfind("ptLst/pt/t") if part else ()
    texts = (" ".join("".join(t.text or "" for t in p.iter("t")) for p in box.iter("p")) for box in boxes)
    return [f"- {one_line(text)}" for text in texts if text.strip()]
