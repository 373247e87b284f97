// Measures how soon what an agent does is on the page.
import { execFileSync } from "node:child_process";
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { ClaudeLog } from "../support/claudeLog";
import { expect, test } from "../support/fixtures";

/** Starts watching, and resolves with the time of the first frame in which an element that matches has the text. */
async function watchFor(page: Page, selector: string, text: string): Promise<() => Promise<number>> {
  const watch = await page.evaluateHandle(
    ({ selector, text }) => ({
      shown: (async () => {
        const isShown = () =>
          [...document.querySelectorAll(selector)].some((found) => found.textContent?.includes(text));
        do await new Promise(requestAnimationFrame);
        while (!isShown());
        return Date.now();
      })(),
    }),
    { selector, text },
  );
  return () => watch.evaluate(({ shown }) => shown);
}

function report(label: string, samples: number[]) {
  samples.sort((a, b) => a - b);
  const at = (share: number) => `${samples[Math.ceil(share * samples.length) - 1]} ms`;
  console.log(`${label}: median ${at(0.5)}, 95th ${at(0.95)}, worst ${at(1)}, of ${samples.length}`);
}

test("from a line in the log to its bubble", async ({ app, page, machine }) => {
  const log = await ClaudeLog.start(machine);
  await app.openChat(log.session);
  const samples: number[] = [];
  for (let n = 0; n < 200; n++) {
    const shownAt = await watchFor(page, "article", `Line ${n}.`);
    // So that the lines fall at every point of the daemon's pace.
    await sleep((n * 37) % 120);
    const writtenAt = Date.now();
    log.append([["assistant", `Line ${n}.`]]);
    samples.push((await shownAt()) - writtenAt);
  }
  report("Log line to bubble", samples);
});

for (const agent of ["claude", "codex"]) {
  test(`from ${agent}'s menu to its buttons`, async ({ app, page, machine }) => {
    const session = await machine.start(agent);
    const pipe = join(machine.at.home, "output");
    execFileSync("mkfifo", [pipe]);
    let drawnAt = 0;
    createReadStream(pipe, "utf8").on("data", (output) => {
      if (!drawnAt && output.includes("Yes")) drawnAt = Date.now();
    });
    await machine.tmux("pipe-pane", "-t", `=${session.tmux}:`, `cat > ${pipe}`);
    await app.openChat(session);
    const samples: number[] = [];
    for (let n = 0; n < 40; n++) {
      const shownAt = await watchFor(page, "fieldset.prompt button", "Yes");
      drawnAt = 0;
      await machine.send(session, `run later: touch file-${n}`);
      samples.push((await shownAt()) - drawnAt);
      await app.approval().click();
      await expect(app.prompt).toHaveCount(0);
      await machine.until(session, "idle");
    }
    report(`Menu to buttons, ${agent}`, samples);
  });
}
