import type { Attachment } from "../api/types";
import { stored, without } from "../app/stored";
import { onEvent } from "../link/events";

export interface Draft {
  text: string;
  attachments: Attachment[];
}

const blank: Draft = { text: "", attachments: [] };

/** What is being written, by session id or by one of the keys below. */
export const drafts = stored<Record<string, Draft>>("drafts", {});

export const firstPromptKey = "new";
export const answerDraftKey = (session: string) => `${session}/answer`;
export const terminalDraftKey = (session: string) => `${session}/terminal`;

export const draftFor = (key: string) => drafts.value[key] ?? blank;

export function changeDraft(key: string, change: (draft: Draft) => Draft): void {
  drafts.update((all) => {
    const next = change(all[key] ?? blank);
    return next.text || next.attachments.length ? { ...all, [key]: next } : without(all, (other) => other === key);
  });
}

export const setDraftText = (key: string, text: string) => changeDraft(key, (draft) => ({ ...draft, text }));

export const clearDraft = (key: string) => changeDraft(key, () => blank);

onEvent(({ type, id }) => {
  if (type === "removed") drafts.update((all) => without(all, (key) => key.split("/")[0] === id));
});
