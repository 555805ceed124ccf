// Builds and updates elements. Strings only ever become text nodes and attribute values.

const nodesOf = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("a.button.primary", {href}, "Text")`. Attributes are optional, and absent children are skipped. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodesOf(children));
  return element;
}

export function fill(parent, ...children) {
  parent.replaceChildren(...nodesOf(children));
}

/** Like `fill`, but keeps the nodes that are there, and with them focus, selection and scroll positions. */
export function update(parent, ...children) {
  const fresh = document.createDocumentFragment();
  fresh.append(...nodesOf(children));
  mergeChildren(parent, fresh);
}

const keyOf = (node, position) => `${node.nodeName} ${node.dataset?.key ?? position}`;

function mergeChildren(parent, fresh) {
  const present = new Map([...parent.childNodes].map((node, at) => [keyOf(node, at), node]));
  const wanted = [...fresh.childNodes].map((node, at) => {
    const old = present.get(keyOf(node, at));
    present.delete(keyOf(node, at));
    return old ? merge(old, node) : node;
  });
  for (const node of present.values()) node.remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function merge(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style")
      old.style.cssText = value; // The content security policy refuses the attribute.
    else old.setAttribute(name, value);
  }
  old.onclick = fresh.onclick;
  mergeChildren(old, fresh);
  return old;
}
