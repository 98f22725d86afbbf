from xml.etree import ElementTree

from bench.chart import draw


def test_each_panel_ranks_its_servers_on_its_own_scale_and_marks_inktable():
    svg = ElementTree.fromstring(draw({"A <b> & c": 20, "Inktable": 5}, {"Inktable": 1200, "Other": 600}))
    rows = [(row.get("class"), row[0].text, row[2].text, float(row[1].get("width"))) for row in svg.findall("{*}g")]
    longest = rows[1][3]
    assert rows == [
        ("ours", "Inktable", "5.0 µs", longest / 4),
        ("peer", "A <b> & c", "20.0 µs", longest),
        ("peer", "Other", "600 µs", longest / 2),
        ("ours", "Inktable", "1,200 µs", longest),
    ]
