// Measures how smoothly a long chat scrolls on a slow processor.
import { ClaudeLog, longConversation } from "../support/claudeLog";
import { test } from "../support/fixtures";

const frames = 600;
const pixelsPerFrame = 50;

test("scrolling 5,000 messages with the processor slowed four times", async ({ app, page, machine, context }) => {
  const log = await ClaudeLog.start(machine);
  log.append(longConversation(5000));
  await app.openChat(log.session);
  await page.waitForFunction(() => {
    document.querySelector("[aria-label=Conversation]")?.scrollTo(0, 0);
    return !document.querySelector(".earlier");
  });
  await app.button("Go to the end").click();
  await page.getByText("Note 5000.").waitFor();

  await (await context.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 4 });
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

  gaps.sort((a, b) => a - b);
  const percentile = (share: number) => `${gaps[Math.ceil(share * frames) - 1]?.toFixed(1)} ms`;
  const rate = (1000 * frames) / gaps.reduce((sum, gap) => sum + gap);
  console.log(`${rate.toFixed(1)} frames a second over ${frames} frames of ${pixelsPerFrame} px`);
  console.log(`median ${percentile(0.5)}, 95th ${percentile(0.95)}, 99th ${percentile(0.99)}, worst ${percentile(1)}`);
});
