// A string among the children is always text, never markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function button(label, onclick) {
  return Object.assign(element("button", { type: "button", class: "try-link" }, label), { onclick });
}

const sheets = new Map();

// Adds a stylesheet once. One that has failed is tried again.
export function stylesheet(url) {
  if (!sheets.has(url.href)) {
    const link = element("link", { rel: "stylesheet", href: url });
    const loading = new Promise((onload, onerror) => document.head.append(Object.assign(link, { onload, onerror })));
    sheets.set(url.href, loading);
    loading.catch(() => sheets.delete(url.href));
  }
  return sheets.get(url.href);
}
