// The box from which the changes are copied: as flags, as JSON, or as the command that writes the frame.
import {getElement} from './dom.js';

/** @typedef {{flags: string, json: string, command: string}} ExportTexts */

const CONFIRMATION_TIMEOUT = 1200; // Milliseconds.

export class ExportBox {
  /** @type {ExportTexts} */
  #texts = {flags: '', json: '', command: ''};
  /** @type {keyof ExportTexts} */
  #format = 'flags';
  #textArea = /** @type {HTMLTextAreaElement} */ (getElement('export-text'));

  constructor() {
    const buttons = getElement('formats').children;
    for (const button of buttons) {
      button.onclick = () => {
        for (const other of buttons) other.ariaPressed = String(other === button);
        this.#format = button.dataset.format;
        this.showTexts({});
      };
    }
    getElement('copy').onclick = () => this.#copyText();
  }

  /** @param {Partial<ExportTexts>} texts */
  showTexts(texts) {
    const text = Object.assign(this.#texts, texts)[this.#format];
    if (this.#textArea.value !== text) this.#textArea.value = text;
    getElement('copy').disabled = !text;
  }

  /** The text stays selected, for a browser that denies access to the clipboard. */
  async #copyText() {
    const button = getElement('copy');
    this.#textArea.select();
    const copying = navigator.clipboard.writeText(this.#textArea.value);
    button.textContent = await copying.then(() => 'Copied', () => 'Press Ctrl-C');
    setTimeout(() => button.textContent = 'Copy', CONFIRMATION_TIMEOUT);
  }
}
