/** A browser may delete a site's storage, unless it has agreed to keep it. */

import { fill, h } from "../dom";

const REMINDER =
  "This browser may delete your work. Safari does so after seven days without a visit. " +
  "Export it on the Course page each time that you stop.";

// A page that is not served over HTTPS has no storage manager.
const manager = (navigator as { storage?: Partial<StorageManager> }).storage;
let isAsked = false;

/** Some browsers ask the student, so this waits until there is work to keep. */
export function askToPersist(): void {
  if (isAsked) return;
  isAsked = true;
  void manager?.persist?.().then(() => dispatchEvent(new Event("persistence")));
}

/** It disappears when the browser agrees. */
export function exportReminder(signal: AbortSignal): HTMLElement {
  const note = h("p", { class: "note reminder" }, REMINDER);
  const update = () => void manager?.persisted?.().then((isKept) => isKept && fill(note));
  addEventListener("persistence", update, { signal });
  update();
  return note;
}
