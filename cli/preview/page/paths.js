// The dotted paths and the values of --set, applied to JSON as the loader applies them.

/** @param {any} value */
export function isContainer(value) {
  return typeof value === 'object' && value !== null;
}

/**
 * Returns the property of `container` that a path component selects. In a list, that may be an entry's id.
 * @param {any} container
 * @param {string} component
 */
function resolveKey(container, component) {
  const index = Array.isArray(container) ? container.findIndex((entry) => entry?.id === component) : -1;
  return index >= 0 ? String(index) : component;
}

/**
 * Ignores inherited properties, because a scenario may have a key such as "__proto__".
 * @param {any} container
 * @param {string} component
 */
export function getMember(container, component) {
  if (!isContainer(container)) return undefined;
  const key = resolveKey(container, component);
  return Object.hasOwn(container, key) ? container[key] : undefined;
}

/**
 * @param {any} root
 * @param {string} path
 */
export function getValue(root, path) {
  return path.split('.').reduce(getMember, root);
}

/**
 * Returns a copy of `container` that has `value` at `components`. The copy shares all other values.
 * @param {any} container
 * @param {string[]} components
 * @param {any} value
 * @returns {any}
 */
export function replaceValue(container, [component, ...remainder], value) {
  if (component === undefined) return value;
  const member = {[resolveKey(container, component)]: replaceValue(getMember(container, component), remainder, value)};
  if (Array.isArray(container)) return Object.assign([...container], member);
  return {...(isContainer(container) && container), ...member};
}

/**
 * Parses the VALUE of an override: JSON, or else a string.
 * @param {string} text
 */
export function parseValue(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * The inverse of parseValue.
 * @param {any} value
 */
export function formatValue(value) {
  return value !== '' && parseValue(value) === value && typeof value === 'string' ? value : JSON.stringify(value);
}
