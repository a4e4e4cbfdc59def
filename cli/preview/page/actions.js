// The buttons that add events and hits to the scenario at the current time.

/** @import {Metadata} from './api.js' */
/** @import {Additions} from './changes.js' */

const HIT_DELAY = 0.3; // Seconds from the restore to the hits.
const MIN_REMAINING_TIME = 2; // Seconds from the restore to the end, in which to see the pieces fall.
const MAX_HITS = 16;

/** @param {number} seconds */
function floorTime(seconds) {
  return Math.floor(seconds * 1000 + 1e-6) / 1000;
}

/**
 * @param {Metadata} metadata
 * @returns {Additions}
 */
export function createClearMap({seconds}) {
  return {events: [{at: floorTime(seconds), do: 'clear_map'}]};
}

/**
 * Restores every object, and repeats the scenario's first hit on each target. Without such hits, it hits the breakable
 * objects. Near the end of the timeline it starts over at 0 s.
 * @param {Metadata} metadata
 * @param {Record<string, any>} values The scenario.
 * @returns {{additions: Additions, startsOver: boolean}}
 */
export function createBreakAgain({seconds, plan}, values) {
  const startsOver = seconds + MIN_REMAINING_TIME > plan.duration;
  const restoreTime = startsOver ? 0 : floorTime(seconds);
  const aimedHits = /** @type {any[]} */ (values.hits ?? []).filter((hit) => !hit.swing);
  const firstHits = [...Map.groupBy(aimedHits, (hit) => hit.target ?? String(hit.point)).values()].map(([hit]) => hit);
  const templates = firstHits.length > 0 ? firstHits : plan.breakables.map((target) => ({target}));
  const hitTime = floorTime(restoreTime + HIT_DELAY);
  const hits = templates.slice(0, MAX_HITS).map(({every, ...hit}) => ({...hit, at: hitTime}));
  return {additions: {events: [{at: restoreTime, do: 'restore'}], hits}, startsOver};
}
