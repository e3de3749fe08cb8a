
class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @template T
 * @param {string} path below api/
 * @param {object} [body]
 * @returns {Promise<T>}
 */
async function ask(path, body) {
  const post = body && { method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout(30_000) };
  const response = await fetch(`api/${path}`, post).catch(() => {
    throw new Refusal(0, "benchcut annotate is not responding; start it again with the same command");
  });
  if (!response.headers.has("Benchcut-Annotate")) {
    throw new Refusal(0, "another program is using this address; stop it, and start benchcut annotate again " +
      `with --listen ${location.host}`);
  }
  if (!response.ok) throw new Refusal(response.status, (await response.text()).trim());
  return response.json();
}

/** @param {string} id */
async function fetchView(id) {
  /** @type {View} */
  const fetched = await ask(`clip?id=${encodeURIComponent(id)}`);
  fetched.stored = { ...fetched.answers };
  return fetched;
}

/** @param {Sheet} sheet @param {Changes} changes */
function applyChanges(sheet, changes) {
  for (const [key, answer] of Object.entries(changes)) {
    if (answer) sheet[key] = answer;
    else delete sheet[key];
  }
}

/** What a sheet has under the keys of some changes. @param {Sheet} sheet @param {Changes} changes */
const before = (sheet, changes) => Object.fromEntries(Object.keys(changes).map((key) => [key, sheet[key] ?? null]));

/** Whether asking again would get the same refusal. @param {Refusal} error */
const isFinal = (error) => [400, 404, 409].includes(error.status);

/** @typedef {{view: View, changes: Changes, sent: boolean}} Batch */

/** An Outbox sends changes in order, and keeps each until the server says that it is on disk. */
class Outbox {
  /**
   * @param {(status?: Status) => void} onProgress
   * @param {(view: View, key: string, why: string, saved: Sheet) => void} onRefusal
   */
  constructor(onProgress, onRefusal) {
    this.onProgress = onProgress;
    this.onRefusal = onRefusal;
    /** @type {Batch[]} */
    this.waiting = [];
    /** Why the first of them could not be saved. */
    this.trouble = "";
    this.sending = Promise.resolve();
  }

  /** @param {View} view @param {Changes} changes @param {number} delay lets more typing join the change */
  add(view, changes, delay) {
    const last = this.waiting.at(-1);
    if (last?.view === view && !last.sent) Object.assign(last.changes, changes);
    else this.waiting.push({ view, changes: { ...changes }, sent: false });
    if (!last) this.sending = sleep(delay).then(() => this.send());
  }

  /** @param {View} view @param {string} key */
  has(view, key) {
    return this.waiting.some((batch) => batch.view === view && key in batch.changes);
  }

  async send() {
    while (this.waiting.length) {
      try {
        const status = await this.sendFirst();
        this.trouble = "";
        this.onProgress(status);
      } catch (error) {
        this.trouble = /** @type {Error} */ (error).message;
        this.onProgress();
        await sleep(1000);
      }
    }
  }

  async sendFirst() {
    const { view, changes } = Object.assign(this.waiting[0], { sent: true });
    try {
      const was = before(view.stored, changes);
      view.status = await ask("save", { clip: view.id, basis: view.basis, answers: changes, was });
    } catch (error) {
      const refusal = /** @type {Refusal} */ (error);
      if (!isFinal(refusal)) throw error;
      await this.giveUp(view, changes, refusal.message);
      return undefined;
    }
    applyChanges(view.stored, changes);
    this.waiting.shift();
    return view.status;
  }

  /**
   * Drops only the label that is refused. To find it among several, each is sent by itself.
   * @param {View} view @param {Changes} changes @param {string} why
   */
  async giveUp(view, changes, why) {
    const keys = Object.keys(changes);
    if (keys.length > 1) {
      // A person or a chain can go only after the answers about it.
      const goesLast = (/** @type {string} */ key) => !changes[key] && ["person", "chain"].includes(kindOf(key));
      keys.sort((a, b) => Number(goesLast(a)) - Number(goesLast(b)));
      this.waiting.splice(0, 1, ...keys.map((key) => ({ view, changes: { [key]: changes[key] }, sent: true })));
      return;
    }
    const fresh = await fetchView(view.id).catch((error) => (isFinal(error) ? view : Promise.reject(error)));
    if (fresh.basis !== view.basis) {
      this.waiting = this.waiting.filter((batch) => batch.view !== view);
      return reopen(view, "Your changes to it were not saved.");
    }
    // Later changes to the label were made on top of the refused one.
    for (const batch of this.waiting) if (batch.view === view) delete batch.changes[keys[0]];
    this.waiting = this.waiting.filter((batch) => Object.keys(batch.changes).length);
    view.status = fresh.status;
    this.onRefusal(view, keys[0], why, { ...fresh.stored });
  }
}
