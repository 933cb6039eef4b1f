from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from frontend import charts

MARKUP = '"><script>&'
values = st.integers(-(10**6), 10**6) | st.integers(-1000, 1000).map(lambda n: n / 1000)


def test_names_stay_text():
    for chart in (
        charts.bars(MARKUP, [charts.Bar(MARKUP, None)]),
        charts.histogram(MARKUP, [charts.Bar(MARKUP, 1)], MARKUP),
        charts.lines(MARKUP, {MARKUP: [charts.Point(1, 1)], "other": []}, MARKUP),
        charts.heat_map(MARKUP, [MARKUP], [MARKUP], {(MARKUP, MARKUP): charts.Square(1, MARKUP)}),
    ):
        root = etree.fromstring(chart)
        assert MARKUP in root.itertext() and root.find(".//script") is None


@given(st.lists(st.tuples(values, values)))
def test_every_point_lies_within_the_plot(points):
    root = etree.fromstring(charts.lines("", {"": [charts.Point(*point) for point in points]}))
    dots = [(float(dot.get("cx")), float(dot.get("cy"))) for dot in root.iter("circle")]
    assert len(dots) == len(points)
    assert all(charts.LEFT <= x <= charts.RIGHT and charts.TOP <= y <= charts.BOTTOM for x, y in dots)
