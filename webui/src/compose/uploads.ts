import { signal } from "@preact/signals";
import { apiRoot, headersFor, loginKey, messageOf, readReply, sessionPath, unreachable } from "../api/client";
import { type Attachment, MaxAttachmentBytes, MaxAttachments } from "../api/types";
import { toast } from "../ui/toast";
import { changeDraft, draftFor } from "./drafts";

const stallMs = 60_000;

/** A file on its way to the daemon. Once there, it becomes an attachment of the session's draft. */
export interface Upload {
  id: string;
  session: string;
  file: File;
  /** From 0 to 1. */
  progress: number;
  error: string;
  transfer: XMLHttpRequest;
}

export const uploads = signal<Upload[]>([]);

/** Pictures of the attachments that this page uploaded, by attachment id. */
export const thumbnails = new Map<string, string>();

export function dropThumbnail(id: string): void {
  URL.revokeObjectURL(thumbnails.get(id) ?? "");
  thumbnails.delete(id);
}

export function formatSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${Number((Math.ceil(bytes / 1e5) / 10).toFixed(1))} MB`;
}

export function cancelUpload({ id, transfer }: Upload): void {
  uploads.value = uploads.value.filter((other) => other.id !== id);
  transfer.abort();
}

/** Uses XMLHttpRequest because fetch reports no upload progress. */
function transmit({ session, file, transfer }: Upload, onProgress: (progress: number) => void): Promise<Attachment> {
  const key = loginKey.peek();
  transfer.open("POST", apiRoot + sessionPath(session, `/attachments?name=${encodeURIComponent(file.name)}`));
  const headers = { ...headersFor(key), "Content-Type": "application/octet-stream" };
  for (const [name, value] of Object.entries(headers)) transfer.setRequestHeader(name, value);

  let stall = setTimeout(() => transfer.abort(), stallMs);
  transfer.upload.onprogress = ({ loaded, total }) => {
    clearTimeout(stall);
    stall = setTimeout(() => transfer.abort(), stallMs);
    onProgress(total ? loaded / total : 0);
  };
  const ended = new Promise((resolve) => transfer.addEventListener("loadend", resolve));
  transfer.send(file);
  return ended.then(() => {
    clearTimeout(stall);
    if (transfer.status === 0) throw unreachable();
    return readReply(transfer.status, transfer.responseText, key);
  });
}

async function start(session: string, file: File) {
  const upload = { id: crypto.randomUUID(), session, file, progress: 0, error: "", transfer: new XMLHttpRequest() };
  const change = (fields: Partial<Upload>) => {
    uploads.value = uploads.value.map((other) => (other.id === upload.id ? { ...other, ...fields } : other));
  };
  uploads.value = [...uploads.value, upload];
  try {
    const attachment = await transmit(upload, (progress) => change({ progress }));
    if (/^image\/(png|jpeg|gif|webp)$/.test(file.type)) thumbnails.set(attachment.id, URL.createObjectURL(file));
    changeDraft(session, (draft) => ({ ...draft, attachments: [...draft.attachments, attachment] }));
    cancelUpload(upload);
  } catch (error) {
    change({ error: messageOf(error) });
  }
}

export const uploadsFor = (session: string) => uploads.value.filter((upload) => upload.session === session);

export function attach(session: string, files: Iterable<File>): void {
  for (const file of files) {
    if (file.size > MaxAttachmentBytes) {
      toast(`${file.name} is ${formatSize(file.size)}, and the limit is ${formatSize(MaxAttachmentBytes)}.`);
    } else if (draftFor(session).attachments.length + uploadsFor(session).length >= MaxAttachments) {
      toast(`A message can carry ${MaxAttachments} files at most.`);
    } else {
      void start(session, file);
    }
  }
}

export function retryUpload(upload: Upload): void {
  cancelUpload(upload);
  void start(upload.session, upload.file);
}
