
// A file that fails to load because its server is down is neither missing nor damaged.

/** A page that is served sets this. @type {(() => Promise<boolean>) | undefined} */
let serverAnswers;

/** The wait that all failed files share. @type {Promise<void> | undefined} */
let serverReturn;

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function waitForServer() {
  do await sleep(1000);
  while (!(await serverAnswers?.()));
  serverReturn = undefined;
}

/**
 * Makes an element's error handler, which loads the file again once the server answers.
 * @param {() => void} reload
 * @param {() => void} giveUp is called if the fault is the file's
 * @param {() => void} [onWait]
 */
function afterOutage(reload, giveUp, onWait) {
  let reloaded = -Infinity;
  return async () => {
    if (!serverAnswers) return giveUp();
    // The server may have come back just now, so only a second failure in a row is the file's.
    const failedAgain = performance.now() - reloaded < 10_000;
    if (!(await serverAnswers())) {
      onWait?.();
      await (serverReturn ??= waitForServer());
    } else if (failedAgain) {
      return giveUp();
    }
    reloaded = performance.now();
    reload();
  };
}
