import { apiRoot, headersFor, loginKey, readReply, unreachable } from "../api/client";
import type { Conversation } from "../api/types";
import { conversationURL } from "./urls";

/** Saves the whole conversation as a file. A plain link can't, since it wouldn't carry the login's key. */
export async function exportMarkdown({ id, title }: Conversation): Promise<void> {
  const key = loginKey.peek();
  const lost = () => Promise.reject(unreachable());
  const reply = await fetch(`${apiRoot}${conversationURL(id)}/markdown`, { headers: headersFor(key) }).catch(lost);
  if (!reply.headers.get("Content-Type")?.startsWith("text/markdown")) {
    readReply(reply.status, await reply.text(), key);
    throw unreachable();
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await reply.blob().catch(lost));
  const words = title.match(/[\p{L}\p{N}]+/gu) ?? ["conversation"];
  link.download = `${[...words.join("-")].slice(0, 60).join("")}.md`;
  link.click();
  // Safari reads the file only after it has asked where to save it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
