// Files that are dropped on an element, or chosen with a button.

/**
 * The element has the class `dropping` while files are over it.
 * @param {HTMLElement} element
 * @param {(files: File[]) => unknown} take
 */
export function onDrop(element, take) {
  element.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    element.classList.add("dropping");
  });
  element.addEventListener("dragleave", () => element.classList.remove("dropping"));
  element.addEventListener("drop", (event) => {
    element.classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}

/**
 * @param {HTMLElement} box It holds a plain button, and a file input that is hidden.
 * @param {(files: File[]) => unknown} take
 */
export function onChoose(box, take) {
  const chooser = /** @type {HTMLInputElement} */ (box.querySelector("[type=file]"));
  box.querySelector("[type=button]")?.addEventListener("click", () => {
    // Otherwise, choosing the same file again would do nothing.
    chooser.value = "";
    chooser.click();
  });
  chooser.addEventListener("change", () => chooser.files?.length && take([...chooser.files]));
}
