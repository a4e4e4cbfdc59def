// The server's endpoints and their formats. Every URL is relative, and so contains the token.

/**
 * @typedef {object} FieldType
 * @property {'bool'|'integer'|'number'|'string'|'color'|'enum'|'tuple'|'object'|'list'|'map'} kind
 * @property {string} [syntax] Describes a tuple or a list.
 * @property {FieldType} [item]
 * @property {(string|boolean)[]} [choices]
 * @property {Field[]} [fields]
 *
 * @typedef {{key: string, help: string, min: number, max: number, default?: any, type: FieldType}} Field
 * @typedef {{scenario: FieldType, presets: string[]}} Catalog
 * @typedef {{name: string, values: Record<string, any>}} Scenario
 * @typedef {{frame: number, size?: string, layers?: string, set: string[], versus: string[]}} FrameRequest
 * @typedef {{frame: number, kind: 'hit'|'event'|'weather', label: string}} Marker
 *
 * @typedef {object} CameraPose Angles are in degrees.
 * @property {boolean} follows_hero
 * @property {number} [orbit_angle] How far an orbit camera has turned since 0 s. Other cameras have none.
 * @property {number[]} target
 * @property {number} yaw
 * @property {number} pitch
 * @property {number} distance
 *
 * @typedef {object} Plan What all frames with the same flags share.
 * @property {number} frame_count
 * @property {number} dt
 * @property {number} duration
 * @property {string} layer
 * @property {boolean} has_fog
 * @property {boolean} is_split
 * @property {Marker[]} markers
 * @property {string[]} breakables
 * @property {string[]} warnings
 *
 * @typedef {{frame: number, seconds: number, camera: CameraPose, plan: Plan, flags: string, command: string}} Metadata
 * @typedef {{metadata: Metadata, image: ImageBitmap}} Frame
 */

const NEWLINE = 10;

/**
 * Throws the server's message unless the request succeeds.
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function fetchChecked(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error('The server does not respond. Start fogsim preview again, and open its new URL.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @returns {Promise<Catalog>} */
export async function fetchCatalog() {
  return (await fetchChecked('fields')).json();
}

/** @returns {Promise<Scenario>} */
export async function fetchScenario() {
  return (await fetchChecked('scenario')).json();
}

/**
 * Resolves to the server's file generation, once that differs from `generation`.
 * @param {number} generation
 * @returns {Promise<number>}
 */
export async function waitForFileChange(generation) {
  return (await fetchChecked(`changes/${generation}`)).json();
}

/**
 * @param {FrameRequest} request
 * @param {AbortSignal} signal
 * @returns {Promise<Frame>}
 */
export async function fetchFrame(request, signal) {
  const response = await fetchChecked('frame', {method: 'POST', body: JSON.stringify(request), signal});
  const bytes = new Uint8Array(await response.arrayBuffer());
  const lineLength = bytes.indexOf(NEWLINE);
  const png = new Blob([bytes.subarray(lineLength + 1)], {type: 'image/png'});
  return {
    metadata: JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineLength))),
    image: await createImageBitmap(png, {colorSpaceConversion: 'none'}),
  };
}
