// The page's one engine, with its activity shown. It is the first thing to load, since it takes the longest.
import { Engine } from "../engine.js";
import { showActivity } from "./status.js";

const TIMEOUT_S = 60;
const activity = { text: "", state: "loading", calls: 0 };
const update = (change) => showActivity(Object.assign(activity, change));

export const engine = new Engine({ onStatus: (text, state) => update({ text, state }) });
export const isLoaded = () => activity.state === "ready";
export const isWorking = () => isLoaded() && activity.calls > 0;

/** The result of a call to the bridge. Whatever goes wrong is thrown, with a message for the user. */
export async function ask(name, args, onPartial) {
  update({ calls: activity.calls + 1 });
  try {
    const result = await engine.call(name, args, { timeout: TIMEOUT_S * 1000, onPartial });
    if (result.error) throw new Error(result.error);
    return result;
  } catch (error) {
    if (error.timedOut)
      error.message = `This took more than ${TIMEOUT_S} seconds, and was stopped. Try a smaller case.`;
    throw error;
  } finally {
    update({ calls: activity.calls - 1 });
  }
}
