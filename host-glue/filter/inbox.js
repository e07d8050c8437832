// An agent's inbox writes each message to the session log as it arrives, before any hook sees it. The instructions of
// a subfolder, job notices and the person's own words come that way.

/** @typedef {{ splice(target: string, start: number, count: number, inserted: object[]): unknown }} Inbox */

/**
 * Puts a filter before the one method through which messages enter. A later call, as after a reload, replaces it.
 * @param {Inbox | undefined} inbox
 * @param {(messages: object[]) => object[]} filter
 */
export function filterInbox(inbox, filter) {
  const splice = inbox && Object.getPrototypeOf(inbox).splice;
  if (!inbox || !splice) return;
  inbox.splice = (target, start, count, inserted) => splice.call(inbox, target, start, count, filter(inserted));
}
