import { type Agent, type Choices, LocalHost, type Recent } from "../api/types";
import { shortPath } from "../deck/describe";

/** What a session is made from. An empty folder is the profile's or the host's own default. */
export type Target = Recent;

const hostOf = ({ hosts }: Choices, id: string) => hosts.find((host) => host.id === id);

export const agentsOn = (choices: Choices, host: string): Agent[] =>
  host === LocalHost ? choices.agents : (hostOf(choices, host)?.agents ?? []);

export const agentOf = (choices: Choices, { host, agent }: Target) =>
  agentsOn(choices, host).find(({ id }) => id === agent);

export const agentName = (choices: Choices, target: Target) => agentOf(choices, target)?.name ?? target.agent;

export const hostFolder = (choices: Choices, host: string) => hostOf(choices, host)?.defaultCwd ?? "~";

export const folderOf = (choices: Choices, target: Target) =>
  target.cwd || agentOf(choices, target)?.cwd || hostFolder(choices, target.host);

/** Only this computer's home is known, so only its paths are shortened. */
export const pathOn = (host: string, path: string) => (host === LocalHost ? shortPath(path) : path);

export const lastPart = (path: string) => path.split("/").findLast(Boolean) ?? "/";

/** A profile's own folder may be one that nothing else can use, so it is never carried over to another agent. */
export function withAgent(choices: Choices, from: Target, agent: string): Target {
  const next = { ...from, agent };
  const hasOwnFolder = (target: Target) => agentOf(choices, target)?.cwd;
  if (hasOwnFolder(next)) return { ...next, cwd: "" };
  if (from.agent && !hasOwnFolder(from)) return next;
  return { ...next, cwd: choices.recent.find((pair) => pair.host === from.host && !hasOwnFolder(pair))?.cwd ?? "" };
}

/** What was last started on a host, or else its first agent that works. */
export function firstTarget(choices: Choices, host = choices.recent[0]?.host ?? LocalHost): Target {
  const usable = agentsOn(choices, host).filter(({ problem }) => !problem);
  const last = choices.recent.find((pair) => pair.host === host && usable.some(({ id }) => id === pair.agent));
  return last ?? withAgent(choices, { host, agent: "", cwd: "" }, usable[0]?.id ?? "");
}
