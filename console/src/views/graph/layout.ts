// Places each entity once, by all the links that it has ever had, so that time moves nothing.
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

type Pair = [string, string];
type Body = Point & { id: string; fx?: number; fy?: number };

const LINK_LENGTH = 110;
const AREA_PER_ENTITY = { least: 8500, most: 42_000 };
const LABEL: Size = { width: 112, height: 56 };
const TRIES_TIMES_ENTITIES = 320;

/** Adds the missing entities to `places`. The same graph always gets the same picture. */
export function place(ids: string[], links: Pair[], places: Map<string, Point>, room: Size) {
  if (ids.every((id) => places.has(id))) return;
  const pairs = [...new Map(links.map((pair) => [pair.toSorted().join(" "), pair])).values()];
  const isFirst = !ids.some((id) => places.has(id));
  const bodies = isFirst ? fresh(ids, pairs, room) : settle(beside(ids, pairs, places), pairs, 0);
  separate(bodies);
  for (const { id, x, y } of bodies) places.set(id, { x, y });
}

/** The least tangled of a few tries, stretched to the shape of the room. */
function fresh(ids: string[], pairs: Pair[], room: Size): Body[] {
  const random = seeded();
  const tries = Array.from(
    { length: Math.max(1, Math.min(12, TRIES_TIMES_ENTITIES / ids.length - 3)) },
    () => {
      const scattered = ids.map((id) => ({ id, x: random() * 600, y: random() * 400 }));
      const bodies = settle(scattered, pairs, 0.05);
      return { bodies, tangles: ids.length > 100 ? 0 : crossings(bodies, pairs) };
    },
  );
  const { bodies } = tries.reduce((best, one) => (one.tangles < best.tangles ? one : best));
  const perEntity = (room.width * room.height) / ids.length;
  const wanted = Math.min(Math.max(perEntity, AREA_PER_ENTITY.least), AREA_PER_ENTITY.most);
  const scale = Math.sqrt(wanted / perEntity);
  stretch(bodies, "x", room.width * scale);
  stretch(bodies, "y", room.height * scale);
  return bodies;
}

/** Those already placed are pinned, and each newcomer starts next to one that it is linked to. */
function beside(ids: string[], pairs: Pair[], places: Map<string, Point>): Body[] {
  const random = seeded();
  return ids.map((id) => {
    const known = places.get(id);
    if (known) return { id, ...known, fx: known.x, fy: known.y };
    const linked = pairs.filter((pair) => pair.includes(id)).flat();
    const near = linked.map((other) => places.get(other)).find(Boolean) ?? { x: 0, y: 0 };
    return { id, x: near.x + random() * 80, y: near.y + random() * 80 };
  });
}

function settle(bodies: Body[], pairs: Pair[], gravity: number): Body[] {
  const links = pairs.map(([source, target]) => ({ source, target }));
  const springs = forceLink<Body, (typeof links)[number]>(links).id((body) => body.id);
  const repulsion = forceManyBody().distanceMax(gravity ? Infinity : 2 * LINK_LENGTH);
  forceSimulation(bodies)
    .stop()
    .alphaDecay(0.03)
    .force("links", springs.distance(LINK_LENGTH))
    .force("apart", repulsion.strength(-520))
    .force("room", forceCollide(34))
    .force("x", forceX().strength(gravity))
    .force("y", forceY().strength(gravity * 2.2))
    .tick(180);
  return bodies;
}

function stretch(bodies: Body[], axis: "x" | "y", length: number) {
  const values = bodies.map((body) => body[axis]);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  for (const body of bodies) {
    body[axis] = ((body[axis] - least) / (most - least || 1) - 0.5) * length;
  }
}

/** Nudge entities apart until their labels do not overlap. */
function separate(bodies: Body[]) {
  const free = bodies.filter((body) => body.fx === undefined);
  for (let round = 0; round < 40; round++) {
    for (const body of free) {
      for (const other of bodies) {
        const [dx, dy] = [(body.x - other.x) / LABEL.width, (body.y - other.y) / LABEL.height];
        const distance = Math.hypot(dx, dy);
        if (distance === 0 || distance >= 1) continue;
        body.x += (dx / distance) * (1 - distance) * LABEL.width * 0.4;
        body.y += (dy / distance) * (1 - distance) * LABEL.height * 0.4;
      }
    }
  }
}

function crossings(bodies: Body[], pairs: Pair[]): number {
  const byId = new Map(bodies.map((body) => [body.id, body]));
  const lines = pairs.map((pair) => pair.map((id) => byId.get(id)) as [Body, Body]);
  const side = (a: Point, b: Point, c: Point) =>
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  let count = 0;
  for (const [a, b] of lines) {
    for (const [c, d] of lines) {
      if (side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0) count++;
    }
  }
  return count;
}

/** Numbers from -1 to 1, the same on every run. */
function seeded(): () => number {
  let state = 1;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 1_073_741_823 - 1;
  };
}
