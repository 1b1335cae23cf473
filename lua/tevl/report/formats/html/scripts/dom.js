// Builds elements. A string only ever becomes a text node, so nothing that a model wrote can become markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return put(node, children);
}

/** Replaces a node's children. Lists are flattened; undefined and false are skipped. */
function put(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child !== undefined && child !== false));
  return node;
}

function build(create, selector, children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const node = create(tag);
  node.classList.add(...classes);
  return fill(node, attributes, children);
}

/** el("td.quiet", { title: "optional attributes", onclick }, "text", child, [more]) */
const el = (selector, ...children) => build((tag) => document.createElement(tag), selector, children);

const svg = (selector, ...children) =>
  build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, children);

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function nextButton(from, [down, right]) {
  const rows = from.closest("tbody").rows;
  let row = from.closest("tr").sectionRowIndex;
  let column = from.closest("td").cellIndex;
  for (;;) {
    const cell = rows[(row += down)]?.cells[(column += right)];
    const button = cell?.querySelector("button");
    if (!cell || button) return button;
  }
}

/** Makes the buttons in a table's body one tab stop, with the arrow keys moving among them. */
function withArrowKeys(body) {
  const buttons = [...body.querySelectorAll("button")];
  let current = buttons[0];
  for (const button of buttons) button.tabIndex = button === current ? 0 : -1;
  body.addEventListener("focusin", ({ target }) => {
    current.tabIndex = -1;
    (current = target).tabIndex = 0;
  });
  body.addEventListener("keydown", (event) => {
    const end = { Home: buttons[0], End: buttons.at(-1) }[event.key];
    if (event.altKey || !(end || ARROWS[event.key])) return;
    event.preventDefault();
    (end ?? nextButton(event.target, ARROWS[event.key]))?.focus();
  });
  return body;
}
