// The files of the open draft: in the engine's folder, in the browser's store, and listed under the editor.
import { $, button, element } from "./dom.js";
import { newStamp } from "./drafts.js";
import { engine } from "./python.js";
import { notify } from "./status.js";
import { forgetFile, recallFile, storeFile } from "./storage.js";

export class Shelf {
  /** The stamp of each file that the engine holds, by its name. */
  files = {};
  #draft;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  async load(draft) {
    Object.values(this.files).forEach((stamp) => engine.removeFile(stamp));
    this.files = {};
    this.#draft = draft;
    for (const [name, stamp] of Object.entries(draft.files)) {
      const bytes = await recallFile(stamp).catch(() => null);
      if (draft !== this.#draft) return;
      if (bytes) this.#put(name, stamp, bytes);
    }
    this.#list();
  }

  add(name, bytes) {
    this.#forget(name);
    const stamp = (this.#draft.files[name] = newStamp());
    storeFile(stamp, bytes).catch(() => notify(`This browser will not keep \`${name}\`: add it again after a reload.`));
    this.#put(name, stamp, bytes);
    this.#changed();
  }

  #put(name, stamp, bytes) {
    engine.putFile(stamp, bytes);
    this.files[name] = stamp;
  }

  #forget(name) {
    if (!Object.hasOwn(this.files, name)) return;
    forgetFile(this.files[name]).catch(() => {});
    engine.removeFile(this.files[name]);
    delete this.files[name];
    delete this.#draft.files[name];
  }

  #changed() {
    this.#list();
    this.#onChange();
  }

  #list() {
    const chip = (name) => {
      const remove = () => {
        this.#forget(name);
        this.#changed();
      };
      return element("li", {}, name, button("✕", remove, { ariaLabel: `Remove ${name}` }));
    };
    $("#files").replaceChildren(...Object.keys(this.files).map(chip));
  }
}
