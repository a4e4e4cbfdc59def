// The user's changes to the scenario, and their conversion to overrides and to JSON.
import {formatValue, getMember, isContainer, replaceValue} from './paths.js';

/** @typedef {{events?: object[], hits?: object[]}} Additions Entries to append to the scenario's lists. */

// The two sides of a split screen share their timing, their size and the position of the camera.
const SHARED_PATH = /^(dt|duration|size|slow_motion|camera\.(mode|offset|target|radius|height|start|speed))(\.|$)/;

/**
 * @param {Record<string, any>} values
 * @param {[string, any][]} edits
 * @returns {Record<string, any>}
 */
function applyEdits(values, edits) {
  return edits.reduce((root, [path, value]) => replaceValue(root, path.split('.'), value), values);
}

/** It dispatches "change" after each modification. */
export class Changes extends EventTarget {
  /** @type {Record<string, any>} The scenario's values as written. */
  baseValues = {};
  /** @type {Map<string, any>} By path, in the order in which they are applied. */
  edits;
  /** @type {Map<string, Additions>} By the name of the action. */
  additions;

  /**
   * @param {[string, any][]} edits
   * @param {[string, Additions][]} additions
   */
  constructor(edits, additions) {
    super();
    this.edits = new Map(edits);
    this.additions = new Map(additions);
  }

  /**
   * An undefined value removes the edit. Either way, the edits below its path are removed.
   * @param {Record<string, any>} valuesByPath
   */
  setValues(valuesByPath) {
    for (const [path, value] of Object.entries(valuesByPath)) {
      for (const other of this.edits.keys()) if (other.startsWith(`${path}.`)) this.edits.delete(other);
      if (value === undefined) this.edits.delete(path);
      else this.edits.set(path, value);
    }
    this.dispatchEvent(new Event('change'));
  }

  /**
   * Replaces the earlier additions of `action`.
   * @param {string} action
   * @param {Additions} additions
   */
  setAdditions(action, additions) {
    this.additions.set(action, additions);
    this.dispatchEvent(new Event('change'));
  }

  resetAll() {
    this.edits.clear();
    this.additions.clear();
    this.dispatchEvent(new Event('change'));
  }

  /** @returns {[string, any][]} The path and value of each appended entry. */
  #listAdditions() {
    return /** @type {const} */ (['events', 'hits']).flatMap((list) => {
      const firstIndex = this.baseValues[list]?.length ?? 0;
      const entries = [...this.additions.values()].flatMap((additions) => additions[list] ?? []);
      return entries.map((entry, i) => /** @type {[string, any]} */ ([`${list}.${firstIndex + i}`, entry]));
    });
  }

  /** Returns the scenario's values with the edits applied. */
  computeValues() {
    return applyEdits(this.baseValues, [...this.edits]);
  }

  /** @param {boolean} isSplit Whether the edits apply to the right side only. */
  listOverrides(isSplit) {
    const isVersus = (/** @type {[string, any]} */ [path]) => isSplit && !SHARED_PATH.test(path);
    const format = (/** @type {[string, any]} */ [path, value]) => `${path}=${formatValue(value)}`;
    const edits = [...this.edits];
    return {
      set: [...edits.filter((edit) => !isVersus(edit)), ...this.#listAdditions()].map(format),
      versus: edits.filter(isVersus).map(format),
    };
  }

  /** Returns the changes as an object to merge into the scenario. A list that has a change is given in full. */
  createPatch() {
    const additions = this.#listAdditions();
    const values = applyEdits({events: [], hits: [], ...this.computeValues()}, additions);
    let patch = {};
    for (const [path] of [...this.edits, ...additions]) {
      const components = [];
      let value = values;
      for (const component of path.split('.')) {
        if (!isContainer(value) || Array.isArray(value)) break;
        components.push(component);
        value = getMember(value, component);
      }
      patch = replaceValue(patch, components, value);
    }
    return patch;
  }
}
