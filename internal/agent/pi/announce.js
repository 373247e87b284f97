// Agent Deck passes this extension to pi. It only sets the terminal's title, to say which conversation is open.
export default function (pi) {
  let timer;
  const announce = (state) => (_event, ctx) => {
    clearTimeout(timer);
    const title = `π ${state} | ${ctx.sessionManager.getSessionId()} | ${ctx.sessionManager.getSessionName() ?? ""}`;
    const { ui } = ctx;
    // pi sets a title of its own just after a session starts.
    timer = setTimeout(() => ui.setTitle(title), state === "idle" ? 100 : 0);
  };
  pi.on("session_start", announce("idle"));
  pi.on("agent_start", announce("working"));
  pi.on("agent_end", announce("idle"));
  pi.on("session_shutdown", () => clearTimeout(timer));
}
