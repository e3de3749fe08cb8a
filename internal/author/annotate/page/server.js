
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
    throw new Refusal(0, "benchcut annotate does not answer; start it again with the same command");
  });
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

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** An Outbox sends changes in order, and keeps each until the server says that it is on disk. */
class Outbox {
  /**
   * @param {(status?: Status) => void} onProgress
   * @param {(view: View, why: string) => void} onRefusal
   */
  constructor(onProgress, onRefusal) {
    this.onProgress = onProgress;
    this.onRefusal = onRefusal;
    /** @type {{view: View, changes: Changes, sent: boolean}[]} */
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

  async send() {
    while (this.waiting.length) {
      const { view, changes } = Object.assign(this.waiting[0], { sent: true });
      try {
        view.status = await ask("save", { clip: view.id, answers: changes, was: before(view.stored, changes) });
        applyChanges(view.stored, changes);
        this.waiting.shift();
        this.trouble = "";
        this.onProgress(view.status);
      } catch (error) {
        await this.fail(view, /** @type {Refusal} */ (error));
      }
    }
  }

  /** @param {View} view @param {Refusal} error */
  async fail(view, error) {
    const isFinal = [400, 404, 409].includes(error.status);
    this.trouble = isFinal ? "" : error.message;
    if (isFinal) {
      this.waiting = this.waiting.filter((batch) => batch.view !== view);
      this.onRefusal(view, error.message);
    }
    this.onProgress();
    if (!isFinal) await sleep(1000);
  }
}
