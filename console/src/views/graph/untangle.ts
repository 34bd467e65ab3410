// Improves a layout by small moves, keeping those that make it easier to read.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Line = [Point, Point];

const LABEL: Size = { width: 112, height: 64 };
// A name hangs below its dot, so the spot that lines must avoid lies a little lower.
const LABEL_DROP = 10;
const CLEARANCE = 36;
const GOOD_LENGTH = 150;
const COST = { overlap: 80, touch: 12, crossing: 1.2, labels: 4, length: 0.8 };
const LABEL_REACH = 52;
// Bounds the time taken: each move is compared with every point and line.
const COMPARISONS = 8_000_000;
const MOST_MOVES_EACH = 900;

/** Moves the `free` points, within `room` (centred on 0, 0) if there is one. */
export function untangle(
  points: Point[],
  free: Point[],
  lines: Line[],
  room: Size | null,
  random: () => number,
) {
  const own = new Map(free.map((point) => [point, lines.filter((line) => line.includes(point))]));
  const perMove = (points.length + lines.length) * (1 + (2 * lines.length) / points.length) * 2;
  const rounds = Math.min(MOST_MOVES_EACH, Math.ceil(COMPARISONS / perMove / free.length));
  const within = (value: number, length = Infinity) =>
    Math.max(-length / 2, Math.min(length / 2, value));
  for (let round = 0; round < rounds; round++) {
    const heat = (1 - round / rounds) ** 2;
    for (const [point, itsLines] of own) {
      const [{ x, y }, before] = [point, cost(point, itsLines, points, lines)];
      const reach = (20 + 300 * heat) * random();
      point.x = within(x + reach * random(), room?.width);
      point.y = within(y + reach * random(), room?.height);
      const tolerance = (rounds / MOST_MOVES_EACH) * heat * 6 * Math.abs(random());
      if (cost(point, itsLines, points, lines) > before + tolerance) Object.assign(point, { x, y });
    }
  }
}

function cost(point: Point, own: Line[], points: Point[], lines: Line[]): number {
  let total = 0;
  for (const other of points) {
    if (other === point) continue;
    const across = Math.abs(point.x - other.x) / LABEL.width;
    const apart = Math.max(across, Math.abs(point.y - other.y) / LABEL.height);
    if (apart < 1) total += COST.overlap * (1 - apart);
    for (const line of own) total += touch(other, line);
  }
  for (const line of lines) {
    total += touch(point, line);
    for (const mine of own) total += clash(mine, line);
  }
  for (const line of own) {
    const ratio = length(line[0].x - line[1].x, line[0].y - line[1].y) / GOOD_LENGTH;
    total += COST.length * (ratio < 1 ? 20 * (1 - ratio) ** 2 : ratio - 1);
  }
  return total;
}

/** The cost of a line that runs through or near a point that is not one of its ends. */
function touch(point: Point, line: Line): number {
  const a = line[0];
  const b = line[1];
  if (point === a || point === b) return 0;
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const px = point.x - a.x;
  const py = point.y + LABEL_DROP - a.y;
  const along = Math.max(0, Math.min(1, (px * dx + py * dy) / (dx * dx + dy * dy || 1)));
  const distance = length((px - along * dx) * 0.8, py - along * dy);
  return distance < CLEARANCE ? COST.touch * (1 - distance / CLEARANCE) : 0;
}

/** The cost of two lines that cross, or whose labels, at their middles, are close. */
function clash(one: Line, other: Line): number {
  if (one === other) return 0;
  const dx = one[0].x + one[1].x - other[0].x - other[1].x;
  const dy = one[0].y + one[1].y - other[0].y - other[1].y;
  const closeness = Math.max(0, 1 - length(dx, dy) / 2 / LABEL_REACH);
  const crosses = straddles(one, other) && straddles(other, one);
  return COST.labels * closeness + (crosses ? COST.crossing : 0);
}

function straddles(line: Line, other: Line): boolean {
  return side(line[0], line[1], other[0]) * side(line[0], line[1], other[1]) < 0;
}

function side(a: Point, b: Point, c: Point): number {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

function length(dx: number, dy: number): number {
  return Math.sqrt(dx * dx + dy * dy);
}
