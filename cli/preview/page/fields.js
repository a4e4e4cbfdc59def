// Enumerates the keys of a scenario that can have a control, from the catalog and the scenario's own entries.
import {getMember, isContainer} from './paths.js';

/** @import {Field, FieldType} from './api.js' */
/** @typedef {{path: string, field: Field}} Setting */

/**
 * Returns the path component and the value of each entry of a list or a map that a path can address.
 * @param {any} container
 * @returns {[string, any][]}
 */
function listEntries(container) {
  if (Array.isArray(container))
    return container.map((entry, index) => [/^[a-z_][\w-]*$/i.test(entry?.id ?? '') ? entry.id : String(index), entry]);
  if (!isContainer(container)) return [];
  return Object.entries(container).filter(([key]) => key !== 'description' && !/[.=]/.test(key));
}

/**
 * @param {FieldType} type An object type.
 * @param {any} values
 * @param {string} prefix
 * @returns {Generator<Setting>}
 */
export function* listSettings(type, values, prefix = '') {
  for (const field of type.fields ?? []) {
    const path = prefix + field.key;
    const value = getMember(values, field.key);
    if (field.type.fields) {
      yield* listSettings(field.type, value, `${path}.`);
    } else if (field.type.item?.fields) {
      for (const [key, entry] of listEntries(value)) yield* listSettings(field.type.item, entry, `${path}.${key}.`);
    } else if (field.key !== 'id') { // An id is a part of the other keys' paths.
      yield {path, field};
    }
  }
}

/**
 * Returns the settings that contain every word of `query`: first in their path, and then also in their description.
 * Within each of the two, a path with fewer components comes first.
 * @param {Iterable<Setting>} settings
 * @param {string} query
 * @param {number} limit
 */
export function searchSettings(settings, query, limit) {
  const words = query.toLowerCase().split(/\s+/);
  const matches = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
  /** @type {Setting[][]} Like `helpMatches`, it is indexed by the number of components. */
  const pathMatches = [];
  /** @type {Setting[][]} */
  const helpMatches = [];
  for (const setting of settings) {
    if (!matches(`${setting.path} ${setting.field.help}`)) continue;
    const bucket = (matches(setting.path) ? pathMatches : helpMatches)[setting.path.split('.').length] ??= [];
    if (bucket.length < limit) bucket.push(setting);
  }
  return [...pathMatches.flat(), ...helpMatches.flat()].slice(0, limit);
}

/**
 * Returns the field at `path`, or undefined.
 * @param {FieldType} rootType
 * @param {string} path
 */
export function findField(rootType, path) {
  /** @type {Field|undefined} */
  let field;
  /** @type {FieldType|undefined} */
  let type = rootType;
  for (const component of path.split('.')) {
    field = type?.fields?.find(({key}) => key === component);
    type = field?.type ?? type?.item;
  }
  return field;
}
