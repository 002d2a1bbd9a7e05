// Redraws each interactive figure from the formulas that SymPy printed into it.

// The least value, by narrowing each unknown's range in turn. It leaves the best ones in `state`.
function minimise(objective, [unknown, ...rest], state) {
  if (!unknown) return objective(state);
  let [name, low, high] = unknown;
  const leastAt = (value) => {
    state[name] = value;
    return minimise(objective, rest, state);
  };
  while (high - low > 1e-8) {
    const reach = 0.55 * (high - low);
    if (leastAt(high - reach) < leastAt(low + reach)) high = low + reach;
    else low = high - reach;
  }
  return leastAt((low + high) / 2);
}

function trace({ points, point, span, steps }, { x: [left, right], y: [bottom, top] }, state) {
  const [start, end] = span?.(state) ?? [];
  const along = (_, k) => point({ ...state, t: start + ((end - start) * k) / steps });
  return (points?.(state) ?? Array.from({ length: steps + 1 }, along)).map(([x, y]) => [
    (100 * (x - left)) / (right - left),
    (100 * (top - y)) / (top - bottom),
  ]);
}

function draw(element, points) {
  if (element.matches("polyline")) return element.setAttribute("points", points.join(" "));
  const [[x, y]] = points;
  element.style.setProperty("--x", x);
  element.style.setProperty("--y", y);
  element.classList.toggle("outside", Math.max(Math.abs(x - 50), Math.abs(y - 50)) > 50.5);
}

function reading(value, scientific) {
  if (!scientific) return value.toFixed(3).replace("-0.000", "0.000").replace("-", "−");
  const [digits, exponent] = value.toExponential(1).split("e");
  const raised = [...String(+exponent)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻").join("");
  return `${digits.replace("-", "−")}×10${raised}`;
}

// A finger drags a handle or a grip in any direction. Elsewhere it may tap or slide sideways,
// so that it can still scroll the page.
function followPointer(plot, { x: [left, right], y: [bottom, top], drag }, move) {
  const follow = ({ clientX, clientY }) => {
    const box = plot.getBoundingClientRect();
    const pointer = {
      pointer_x: left + ((right - left) * (clientX - box.left)) / box.width,
      pointer_y: top - ((top - bottom) * (clientY - box.top)) / box.height,
    };
    for (const [name, value] of Object.entries(drag)) move(name, value(pointer));
  };
  const isHeld = ({ target }) => target.matches(".handle, .grip");
  let start, dragging;
  plot.classList.add("draggable");
  plot.addEventListener("touchstart", (event) => isHeld(event) && event.preventDefault(), { passive: false });
  plot.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    plot.setPointerCapture(event.pointerId);
    start = event;
    dragging = event.pointerType === "mouse" || isHeld(event);
    if (dragging) follow(event);
  });
  plot.addEventListener("pointermove", (event) => {
    if (!plot.hasPointerCapture(event.pointerId)) return;
    dragging ||= Math.abs(event.clientX - start.clientX) > 8 + Math.abs(event.clientY - start.clientY);
    if (dragging) follow(event);
  });
  plot.addEventListener("pointerup", (event) => event.button || follow(event));
}

function animate(figure) {
  const { minimisers, panels, readouts } = figure.formulas;
  const sliders = [...figure.querySelectorAll("input")];
  const plots = figure.querySelectorAll(".plot");

  function redraw() {
    const state = {};
    for (const slider of sliders) {
      state[slider.name] = slider.valueAsNumber;
      slider.previousSibling.textContent = slider.valueAsNumber.toFixed(2).replace("-", "−");
    }
    for (const { objective, unknowns } of minimisers) minimise(objective, unknowns, state);
    panels.forEach((panel, p) => {
      const elements = plots[p].querySelectorAll(".moves");
      panel.marks.forEach((mark, m) => draw(elements[m], trace(mark, panel, state)));
    });
    figure.querySelectorAll(".readout").forEach((element, r) => {
      element.textContent = reading(readouts[r](state), element.matches(".scientific"));
    });
  }

  // The slider holds the value, and so keeps it within its range and on its steps.
  function move(name, value) {
    sliders.find((slider) => slider.name === name).value = value;
    redraw();
  }

  panels.forEach((panel, p) => Object.keys(panel.drag).length && followPointer(plots[p], panel, move));
  figure.addEventListener("input", redraw);
  for (const slider of sliders) slider.disabled = false;
  figure.classList.add("live");
}

for (const figure of document.querySelectorAll("figure.drawing")) if (figure.formulas) animate(figure);
