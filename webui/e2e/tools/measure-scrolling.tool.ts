// Measures how smoothly a long chat scrolls on a slow processor.
import type { App } from "../support/app";
import { ClaudeLog, longConversation } from "../support/claudeLog";
import { test } from "../support/fixtures";

const frames = 600;
const pixelsPerFrame = 50;

async function scrollUp(app: App, label: string) {
  const browser = await app.page.context().newCDPSession(app.page);
  await browser.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  const gaps = await app.conversation.evaluate(
    async (list, { frames, pixelsPerFrame }) => {
      const times: number[] = [];
      while (times.length <= frames) {
        times.push(await new Promise(requestAnimationFrame));
        list.scrollTop -= pixelsPerFrame;
      }
      return times.slice(1).map((time, index) => time - Number(times[index]));
    },
    { frames, pixelsPerFrame },
  );
  await browser.send("Emulation.setCPUThrottlingRate", { rate: 1 });

  gaps.sort((a, b) => a - b);
  const at = (share: number) => `${gaps[Math.ceil(share * frames) - 1]?.toFixed(0)} ms`;
  const rate = (1000 * frames) / gaps.reduce((sum, gap) => sum + gap);
  console.log(`${label}: ${rate.toFixed(0)} frames a second; median ${at(0.5)}, 95th ${at(0.95)}, worst ${at(1)}`);
}

test("scrolling 5,000 messages with the processor slowed four times", async ({ app, page, machine }) => {
  const log = await ClaudeLog.start(machine);
  log.append(longConversation(5000));
  await app.openChat(log.session);
  await app.answers.locator("[data-token]").first().waitFor();
  await scrollUp(app, "While earlier pages load");

  await page.waitForFunction(() => {
    document.querySelector("[aria-label=Conversation]")?.scrollTo(0, 0);
    return !document.querySelector(".earlier");
  });
  await app.button("Go to the end").click();
  await page.getByText("Note 5000.").waitFor();
  await scrollUp(app, "With all 5,000 loaded");
});
