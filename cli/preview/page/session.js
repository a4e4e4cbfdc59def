// Retains the user's changes, view and time across a reload. Each tab has its own, and each server's URL has its own.

/** @import {Additions} from './changes.js' */
/**
 * @typedef {{size?: string, layers?: string, isSplit: boolean}} View An undefined flag is that of the command line.
 * @typedef {{edits: [string, any][], additions: [string, Additions][], view: View, frame: number}} Session
 */

/** @returns {Session} */
export function loadSession() {
  try {
    return JSON.parse(sessionStorage[location.pathname]);
  } catch { // There is no entry, or the browser denies access to its storage.
    return {edits: [], additions: [], view: {isSplit: false}, frame: 0};
  }
}

/** @param {Session} session */
export function saveSession(session) {
  sessionStorage[location.pathname] = JSON.stringify(session);
}
