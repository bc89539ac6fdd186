"""The charts' Altair specifications. Each reads named data sets, so one serves every figure."""

from typing import Any

import altair as alt

from site_src.charts import RADAR_SIZE, WIDTH

INK, MUTED, RULE = "var(--ink)", "var(--muted)", "var(--rule)"
ACCENT, BAND, PAPER = "var(--accent)", "var(--band)", "var(--paper)"
LABEL = alt.TextValue("")  # `draw` puts the words in.


def intervals() -> Any:
    """A name and a value over each dot and its interval. `y` is in pixels."""
    scale = alt.Scale(domain=[0, 100], nice=False)
    axis = alt.Axis(orient="top", values=[0, 25, 50, 75, 100], title=None, labelFlush=True)
    y = alt.Y("y:Q", scale=None)
    rows = _data("rows").encode(y=y)
    label: dict[str, Any] = {"dy": -13, "baseline": "alphabetic", "fontSize": 14, "color": INK}
    return _chart(
        padding={"left": 8, "right": 8, "top": 24, "bottom": 0},
        width=WIDTH,
        tracks=rows.mark_rule(color=RULE).encode(x=alt.XValue(0), x2=alt.X2Value(WIDTH)),
        intervals=rows.mark_rule(color=BAND, strokeWidth=6).encode(
            x=alt.X("low:Q", scale=scale, axis=axis), x2="high:Q"
        ),
        cases=_data("cases").mark_rule(color=INK, y2Offset=12).encode(x="score:Q", y=y, y2="y:Q"),
        dots=rows.mark_circle(size=140, color=ACCENT, opacity=1).encode(x="score:Q"),
        names=rows.mark_text(align="left", **label).encode(x=alt.XValue(0), text=LABEL),
        values=rows.mark_text(align="right", fontWeight=700, **label).encode(
            x=alt.XValue(WIDTH), text=LABEL
        ),
    )


def radar() -> Any:
    """Vega-Lite has no radar, so every position arrives in pixels."""
    place: dict[str, Any] = {"x": alt.X("x:Q", scale=None), "y": alt.Y("y:Q", scale=None)}
    closed: dict[str, Any] = {"interpolate": "linear-closed", "strokeJoin": "round"}
    corners = _data("corners").encode(**place)
    return _chart(
        padding=0,
        width=RADAR_SIZE,
        rings=_data("rings")
        .mark_line(color=RULE, strokeWidth=1, **closed)
        .encode(order="order:Q", detail="ring:N", **place),
        spokes=_data("spokes").mark_rule(color=RULE).encode(x2="x2:Q", y2="y2:Q", **place),
        outline=corners.mark_line(
            stroke=ACCENT, strokeWidth=2, fill=ACCENT, fillOpacity=0.14, **closed
        ).encode(order="order:Q"),
        second=_data("second")
        .mark_line(stroke=INK, strokeWidth=2, strokeDash=[5, 4], **closed)
        .encode(order="order:Q", **place),
        corners=corners.mark_circle(size=60, color=ACCENT, opacity=1),
        labels=_data("labels").mark_text(fontSize=13, color=INK).encode(text=LABEL, **place),
    )


def costs() -> Any:
    """Scores against costs. Every position arrives in pixels, so that `verify` can check it."""
    place: dict[str, Any] = {"x": alt.X("x:Q", scale=None), "y": alt.Y("y:Q", scale=None)}
    text: dict[str, Any] = {"text": LABEL, **place}
    return _chart(
        padding={"left": 8, "right": 8, "top": 22, "bottom": 24},
        width=WIDTH,
        grid=_data("grid").mark_rule(color=RULE).encode(x2="x2:Q", y2="y2:Q", **place),
        ticks=_data("ticks").mark_text(fontSize=13, color=MUTED).encode(**text),
        dots=_data("dots")
        .mark_circle(size=90, color=BAND, opacity=1, stroke=PAPER)
        .encode(**place),
        named=_data("named").mark_circle(size=120, color=ACCENT, opacity=1).encode(**place),
        names=_data("names").mark_text(fontSize=13, color=INK).encode(**text),
    )


def histogram() -> Any:
    return _chart(
        padding={"left": 8, "right": 8, "top": 20, "bottom": 24},
        width=WIDTH,
        bars=_data("bins")
        .mark_bar(color=BAND, stroke=PAPER)
        .encode(
            x=alt.X("low:Q", title=None, scale=alt.Scale(nice=False), axis=alt.Axis(tickCount=5)),
            x2="high:Q",
            y=alt.Y("count:Q", axis=None),
            y2=alt.Y2Datum(0),
        ),
        counts=_data("bins")
        .mark_text(dy=-8, fontSize=12, color=INK)
        .encode(x="middle:Q", y="count:Q", text=LABEL),
    )


def _data(name: str) -> Any:
    return alt.Chart(alt.NamedData(name))


def _chart(padding: Any, width: int, **layers: Any) -> Any:
    """Fixed in size, so that no font's measurements can move anything."""
    named = [layer.properties(name=name) for name, layer in layers.items()]
    return (
        alt.layer(*named, width=width, padding=padding, autosize="none")
        .configure(font="Pretendard", background="transparent", aria=False)
        .configure_view(stroke=None)
        .configure_axis(grid=False, domain=False, tickColor=RULE, labelColor=MUTED)
        .configure_axisX(labelFontSize=13, labelOverlap=False)
    )
