// Makes one element like another by changing only what differs, so that the reader keeps their
// focus, their selection and the <details> that they opened.

/**
 * Children with the same `data-key` are the same thing, wherever they have moved to.
 * @param {Element} shown
 * @param {Element} fresh It is taken apart.
 */
export function morph(shown, fresh) {
  copyAttributes(shown, fresh);

  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const child of shown.childNodes) {
    const kind = kindOf(child);
    spare.set(kind, spare.get(kind) ?? []);
    spare.get(kind)?.push(child);
  }
  const wanted = [...fresh.childNodes].map((child) => {
    const match = spare.get(kindOf(child))?.shift();
    if (match instanceof Element && child instanceof Element) morph(match, child);
    else if (match && match.nodeValue !== child.nodeValue) match.nodeValue = child.nodeValue;
    return match ?? child;
  });
  for (const child of [...spare.values()].flat()) child.remove();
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
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
}

/**
 * Moving a node takes the focus and the selection from it, so the others move around such a one.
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
