#!/usr/bin/env node
// A stand-in for kimi, codebuddy or reasonix, by the name that it is run under. It writes that CLI's log,
// asks for trust first, and takes an Enter that comes soon after a paste as a new line.
const fs = require("node:fs");
const path = require("node:path");

const name = path.basename(process.argv[1]);
const args = process.argv.slice(2);
const home = process.env.HOME;
const fresh = require("node:crypto").randomUUID();
fs.appendFileSync(`${home}/launches`, `${[name, ...args].join(" ")}\n`);

function append(file, record) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.appendFileSync(file, `${JSON.stringify(record)}\n`);
}

const log = {
  kimi(role, text) {
    const folder = `${home}/.kimi-code/sessions/wd/${args[1] ?? `session_${fresh}`}`;
    const part = { type: "text", text };
    const record = role === "user" ? { type: "turn.prompt", input: [part] } : { type: "context.append_loop_event", event: { type: "content.part", part } };
    append(`${folder}/agents/main/wire.jsonl`, { ...record, time: Date.now() });
    fs.writeFileSync(`${folder}/state.json`, JSON.stringify({ workDir: process.cwd() }));
  },
  codebuddy(role, text) {
    const slug = process.cwd().slice(1).replace(/[^A-Za-z0-9]/g, "-");
    append(`${home}/.codebuddy/projects/${slug}/${args[1]}.jsonl`, { type: "message", role, timestamp: Date.now(), content: [{ type: "text", text }] });
  },
  reasonix(role, content) {
    // Its picker is taken to choose the conversation about apples.
    const folder = `${home}/.reasonix/sessions`;
    const read = (file) => fs.readFileSync(`${folder}/${file}`, "utf8");
    const file = args[0] === "--resume" ? fs.readdirSync(folder).find((f) => read(f).includes("apples")) : `${fresh}.events.jsonl`;
    const before = fs.existsSync(`${folder}/${file}`) ? JSON.parse(read(file).trim().split("\n").pop()).messages : [];
    append(`${folder}/${file}`, { type: "replace", messages: [...before, { role, content }] });
  },
}[name];

let trusted = fs.existsSync(`${home}/trusted`);
let draft = "";
let pastedAt = 0;

function draw() {
  const rule = "─".repeat(60);
  const lines = trusted
    ? [rule, ...`> ${draft}`.split("\n"), rule]
    : ["Do you trust the files in this folder?", "", "> 1. Yes, proceed", "  2. No, exit", "", "Enter to confirm"];
  process.stdout.write(`\x1b[2J\x1b[H${lines.join("\r\n")}`);
}

function enter() {
  if (!trusted) {
    trusted = true;
    fs.writeFileSync(`${home}/trusted`, "");
  } else if (Date.now() - pastedAt < 100) {
    fs.writeFileSync(`${home}/hasty`, "");
    draft += "\n";
  } else {
    log("user", draft.trim());
    log("assistant", draft.trim().replace("say: ", ""));
    draft = "";
  }
}

process.stdin.setRawMode(true);
process.stdin.setEncoding("utf8").on("data", (keys) => {
  if (keys === "\r") {
    enter();
  } else {
    draft += keys.replaceAll("\x1b[200~", "").replaceAll("\x1b[201~", "");
    pastedAt = Date.now();
  }
  draw();
});
process.stdout.write("\x1b[?2004h");
draw();
