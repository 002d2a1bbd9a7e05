import { element, shape } from "./elements.js";
import { words } from "./words.js";

const [WIDTH, HEIGHT, LEFT, BOTTOM, MARGIN] = [360, 220, 30, 24, 10];

function ticks(low, high) {
  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, k) => +((first + k) * step).toPrecision(6));
}

// `curves` are lists of points, by name. `axis` names the horizontal axis.
export function plot(curves, axis) {
  const [low, high] = [curves.own[0][0], curves.own.at(-1)[0]];
  const [own, squared] = [curves.own, curves.squared].map((points) => Math.max(...points.map(([, y]) => y)));
  const top = Math.min(Math.max(own, squared), 8) || 1; // a pole would flatten all else
  const across = (x) => LEFT + ((x - low) / (high - low)) * (WIDTH - LEFT - MARGIN);
  const up = (y) => HEIGHT - BOTTOM - (Math.min(y, 2 * top) / top) * (HEIGHT - BOTTOM - MARGIN);
  const picture = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": words.plot },
    ...ticks(0, top).flatMap((y) => [
      shape("path", { class: "grid", d: `M${LEFT} ${up(y)}H${WIDTH - MARGIN}` }),
      shape("text", { x: LEFT - 5, y: up(y) + 4, "text-anchor": "end" }, y),
    ]),
    ...ticks(low, high).map((x) => shape("text", { x: across(x), y: HEIGHT - 6, "text-anchor": "middle" }, `${x}`.replace("-", "−"))),
    ...Object.entries(curves).map(([name, points]) => shape("polyline", { class: name, points: points.map(([x, y]) => [across(x), up(y)]).join(" ") })),
  );
  const legend = Object.keys(curves).map((name) => element("span", { class: name }, words[name]));
  return element("div", { class: "try-plot" }, element("div", {}, ...legend), picture, element("div", {}, axis));
}
