// Screens describe their elements, and `draw` changes the page to match. Elements are kept, so
// focus and half-made taps survive. Strings only ever become text nodes.

const SVG = "http://www.w3.org/2000/svg";

// As in h("button.primary", { onclick }, "Play"). An empty child keeps its place.
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, ...(props?.class ?? [])].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || null }, children: children.flat(Infinity) };
}

export function draw(parent, children) {
  children.forEach((child, index) => {
    let node = parent.childNodes[index];
    if (!node || node.localName !== child?.tag) {
      const fresh = create(parent, child?.tag);
      node ? node.replaceWith(fresh) : parent.append(fresh);
      node = fresh;
    }
    if (child?.tag) {
      update(node, child.props);
      draw(node, child.children);
    } else {
      const text = String(child === 0 ? 0 : child || "");
      if (node.data !== text) node.data = text;
    }
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function create(parent, tag) {
  if (!tag) return document.createTextNode("");
  return document.createElementNS(tag === "svg" ? SVG : parent.namespaceURI, tag);
}

function update(node, props) {
  const old = node.drawn ?? {};
  for (const name of Object.keys({ ...old, ...props })) {
    const value = props[name];
    if (name === "style") {
      const style = value ?? {};
      for (const key in { ...old.style, ...style }) node.style.setProperty(key, style[key] ?? null);
    } else if (name.startsWith("on") || name === "value" || name === "selected") {
      if (node[name] !== value) node[name] = value ?? null;
    } else if (value == null || (value === false && !name.startsWith("aria-"))) {
      node.removeAttribute(name);
    } else if (value !== old[name]) {
      node.setAttribute(name, value);
    }
  }
  node.drawn = props;
}
