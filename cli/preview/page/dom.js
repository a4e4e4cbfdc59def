// Element lookup and creation. Strings only ever become text nodes and properties, never markup.

/**
 * @param {string} id
 * @returns {any}
 */
export function getElement(id) {
  return document.getElementById(id);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string|boolean>} properties
 * @param {(Node|string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Sets the text of an element, and hides the element if `text` is empty.
 * @param {string} id
 * @param {string} text
 */
export function showText(id, text) {
  const element = getElement(id);
  element.hidden = !text;
  if (element.textContent !== text) element.textContent = text;
}
