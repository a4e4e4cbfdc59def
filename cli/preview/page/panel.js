// The settings panel: the principal controls and the changed ones, or else the results of a search.
import {createControl} from './controls.js';
import {createElement, getElement} from './dom.js';
import {findField, listSettings, searchSettings} from './fields.js';

/** @import {Catalog} from './api.js' */
/** @import {Changes} from './changes.js' */
/** @import {Control, ControlOptions} from './controls.js' */
/** @typedef {{heading: string, note?: string, optionsByPath: Record<string, ControlOptions>}} Group */

const MAX_RESULTS = 50;
const ABSENT_SECTION_NOTE = 'The scenario has none. A change here adds it.';
const NO_MATCHES_NOTE = 'A key that names a file, such as hero.model, can only be set in the scenario.';

/**
 * Omits the fog if nothing could see in it.
 * @param {Catalog} catalog
 * @param {Record<string, any>} values The scenario as written.
 * @returns {Group[]}
 */
function listPrincipalGroups(catalog, {fog, weather, hero, observers}) {
  const customPresets = Object.keys(weather?.presets ?? {}).filter((name) => name !== 'description');
  const schedules = [...catalog.presets, ...customPresets].map((preset) => [preset, [{at: 0, preset}]]);
  /** @type {Record<string, ControlOptions>} */
  const sight = fog?.mode === 'rooms' ? {'fog.range_scale': {title: 'Sight range'}} :
                                        {'fog.radius': {title: 'Sight radius'}, 'fog.rays': {title: 'Rays'}};
  const fogGroup = {
    heading: 'Fog of war',
    note: fog ? undefined : ABSENT_SECTION_NOTE,
    optionsByPath: {...sight, 'fog.minimap': {title: 'Minimap'}},
  };
  return [
    ...(fog || hero || observers ? [fogGroup] : []),
    {heading: 'Weather', note: weather ? undefined : ABSENT_SECTION_NOTE, optionsByPath: {
      'weather.schedule': {
        title: 'Weather',
        help: "One preset for the whole run, instead of the scenario's schedule.",
        choices: Object.fromEntries([['as written', undefined], ...schedules]),
      },
      'weather.intensity': {title: 'Intensity'},
    }},
    {heading: 'Shattering', optionsByPath: {
      'shatter.pieces': {title: 'Pieces'},
      'shatter.power': {title: 'Power'},
      'shatter.highlight_inner': {title: 'Inner faces'},
    }},
  ];
}

/**
 * @param {string} heading
 * @param {string[]} paths
 * @returns {Group}
 */
function createGroup(heading, paths) {
  return {heading, optionsByPath: Object.fromEntries(paths.map((path) => [path, {}]))};
}

export class Panel {
  #catalog;
  #changes;
  #search = getElement('search');
  /** @type {Control[]} */
  #controls = [];
  /** The groups of `#controls`, as JSON. They are rebuilt only if it changes, so that focus and drags persist. */
  #layoutKey = '';

  /**
   * @param {Catalog} catalog
   * @param {Changes} changes
   */
  constructor(catalog, changes) {
    this.#catalog = catalog;
    this.#changes = changes;
    this.#search.oninput = () => this.update();
  }

  /** @param {Record<string, any>} values */
  #listGroups(values) {
    const query = this.#search.value.trim();
    if (query) {
      const settings = listSettings(this.#catalog.scenario, values);
      const paths = searchSettings(settings, query, MAX_RESULTS).map(({path}) => path);
      if (paths.length === 0) return [{heading: 'No matches', note: NO_MATCHES_NOTE, optionsByPath: {}}];
      const heading = paths.length === MAX_RESULTS ? `The first ${MAX_RESULTS} matches` : `Matches: ${paths.length}`;
      return [createGroup(heading, paths)];
    }
    const groups = listPrincipalGroups(this.#catalog, this.#changes.baseValues);
    const principalPaths = groups.flatMap((group) => Object.keys(group.optionsByPath));
    const otherPaths = [...this.#changes.edits.keys()].filter((path) => !principalPaths.includes(path));
    return otherPaths.length > 0 ? [...groups, createGroup('Other changes', otherPaths)] : groups;
  }

  /** @param {Group[]} groups */
  #buildControls(groups) {
    const focusedId = document.activeElement?.id;
    const container = getElement('controls');
    container.replaceChildren();
    this.#controls = [];
    for (const {heading, note, optionsByPath} of groups) {
      container.append(createElement('h2', {}, heading));
      if (note) container.append(createElement('p', {className: 'help'}, note));
      for (const [path, options] of Object.entries(optionsByPath)) {
        const field = findField(this.#catalog.scenario, path);
        if (!field) continue;
        const control = createControl({path, field}, this.#changes, options);
        this.#controls.push(control);
        container.append(control.element);
      }
    }
    if (focusedId) (getElement(focusedId) ?? this.#search).focus({preventScroll: true});
  }

  update() {
    const values = this.#changes.computeValues();
    const groups = this.#listGroups(values);
    const layoutKey = JSON.stringify(groups);
    const isNewLayout = layoutKey !== this.#layoutKey;
    this.#layoutKey = layoutKey;
    if (isNewLayout) this.#buildControls(groups);
    for (const control of this.#controls) control.update(values);
  }
}
