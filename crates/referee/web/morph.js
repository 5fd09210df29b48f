// Makes one element like another by changing only what differs, so that the reader keeps their
// focus, their selection and the <details> that they opened.

/**
 * Makes `shown` match `fresh`. Children with the same `data-key` are paired, even if they moved.
 * @param {Element} shown
 * @param {Element} fresh Its children may be moved into `shown`.
 */
export function morph(shown, fresh) {
  copyAttributes(shown, fresh);

  /** @type {Map<string, ChildNode[]>} */
  const unmatched = new Map();
  for (const child of shown.childNodes) {
    const kind = kindOf(child);
    unmatched.set(kind, unmatched.get(kind) ?? []);
    unmatched.get(kind)?.push(child);
  }
  const wanted = [...fresh.childNodes].map((child) => {
    const match = unmatched.get(kindOf(child))?.shift();
    if (match instanceof Element && child instanceof Element) morph(match, child);
    else if (match && match.nodeValue !== child.nodeValue) match.nodeValue = child.nodeValue;
    return match ?? child;
  });
  for (const child of [...unmatched.values()].flat()) child.remove();
  arrange(shown, wanted);
}

/** @param {Node} node */
function kindOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${node.getAttribute("data-key") ?? node.classList[0] ?? ""}`;
}

/**
 * @param {Element} shown
 * @param {Element} fresh
 */
function copyAttributes(shown, fresh) {
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // The server sets neither of these.
    if (name === "open" || name === "style" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
}

/**
 * Puts the children in order. A node that is moved loses the focus and the selection, so the child
 * that has them stays where it is, and the others move around it.
 * @param {Element} parent
 * @param {ChildNode[]} children
 */
function arrange(parent, children) {
  const focus = document.activeElement;
  const selection = getSelection()?.anchorNode ?? null;
  const fixed =
    children.find((child) => child.contains(focus)) ??
    children.find((child) => child.contains(selection));
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next || child === fixed) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
}
