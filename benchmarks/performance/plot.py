"""Median time against the size of the space, as an SVG with logarithmic axes."""

from math import ceil, floor, log10

_LINES = {
    "facts": ("One entity's facts", "#0072b2"),
    "two hops": ("Two hops", "#009e73"),
    "path": ("Shortest path", "#d55e00"),
    "write": ("Durable write", "#cc79a7"),
    "search as_of": ("Search with as_of", "#555555"),
}
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 440, 20, 240


def plot(results, sizes):
    series = {
        name: [(n, results[key]["p50_ms"]) for n in sizes if (key := f"{name} @ {n}") in results]
        for name in _LINES
    }
    times = [time for points in series.values() for _, time in points] or [1]
    low, high = floor(log10(min(times))), ceil(log10(max(times) * 1.01))

    def x(size):
        return round(
            _LEFT + (_RIGHT - _LEFT) * log10(size / sizes[0]) / log10(sizes[-1] / sizes[0])
        )

    def y(time):
        return round(_BOTTOM - (_BOTTOM - _TOP) * (log10(time) - low) / (high - low))

    parts = ['<rect width="620" height="280" fill="white"/>']
    for time in [*(step * 10**power for power in range(low, high) for step in (1, 3)), 10**high]:
        parts.append(f'<path d="M{_LEFT} {y(time)}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(_text(_LEFT - 8, y(time) + 4, f"{time:g} ms", "end"))
    parts += [_text(x(size), _BOTTOM + 22, f"{size:,} facts", "middle") for size in sizes]
    for place, name in enumerate(filter(series.get, series)):
        label, colour = _LINES[name]
        points = [(x(size), y(time)) for size, time in series[name]]
        line = " ".join(f"{across},{down}" for across, down in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{a}" cy="{d}" r="3" fill="{colour}"/>' for a, d in points]
        parts.append(_text(_RIGHT + 30, _TOP + 10 + 22 * place, label, "start", colour))
    head = 'xmlns="http://www.w3.org/2000/svg" width="620" height="280" font-family="sans-serif"'
    return "\n".join([f'<svg {head} font-size="13">', *parts, "</svg>", ""])


def _text(x, y, words, anchor, colour="#222"):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'
