import { Camera, FileText, FolderOpen, Images, Paperclip, RotateCw, X } from "lucide";
import { useRef } from "preact/hooks";
import type { Attachment } from "../api/types";
import { isTouch } from "../app/device";
import { MenuItem } from "../deck/SessionMenu";
import { Icon, IconButton } from "../ui/Icon";
import { closeSheet, openSheet } from "../ui/Sheet";
import { changeDraft, draftFor } from "./drafts";
import {
  attach,
  cancelUpload,
  dropThumbnail,
  formatSize,
  retryUpload,
  thumbnails,
  type Upload,
  uploadsFor,
} from "./uploads";

export function AttachButton({ session }: { session: string }) {
  const input = useRef<HTMLInputElement>(null);

  function pick(accept: string, camera = false) {
    const picker = input.current;
    if (!picker) return;
    closeSheet();
    picker.accept = accept;
    if (camera) picker.setAttribute("capture", "environment");
    else picker.removeAttribute("capture");
    picker.click();
  }

  // Android offers the camera only when an input asks for nothing else.
  const offerSources = () =>
    openSheet(
      "Attach",
      <div>
        <MenuItem icon={Camera} label="Take a photo" onClick={() => pick("image/*", true)} />
        <MenuItem icon={Images} label="Choose photos" onClick={() => pick("image/*")} />
        <MenuItem icon={FolderOpen} label="Choose files" onClick={() => pick("")} />
      </div>,
    );

  return (
    <>
      <IconButton icon={Paperclip} label="Attach" onClick={() => (isTouch.value ? offerSources() : pick(""))} />
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          attach(session, [...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

function Attached({ session, attachment: { id, name, size } }: { session: string; attachment: Attachment }) {
  const thumbnail = thumbnails.get(id);
  function remove() {
    changeDraft(session, (draft) => ({ ...draft, attachments: draft.attachments.filter((other) => other.id !== id) }));
    dropThumbnail(id);
  }
  return (
    <li>
      {thumbnail ? <img src={thumbnail} alt="" /> : <Icon of={FileText} />}
      <div>
        <span class="clip">{name}</span>
        <small>{formatSize(size)}</small>
      </div>
      <IconButton class="small" icon={X} label={`Remove ${name}`} onClick={remove} />
    </li>
  );
}

function Uploading({ upload }: { upload: Upload }) {
  const { name } = upload.file;
  return (
    <li>
      <Icon of={FileText} />
      <div>
        <span class="clip">{name}</span>
        {upload.error ? (
          <small class="failed" role="alert">
            {upload.error}
          </small>
        ) : (
          <progress value={upload.progress} aria-label={`Uploading ${name}`} />
        )}
      </div>
      {upload.error && (
        <IconButton class="small" icon={RotateCw} label={`Retry ${name}`} onClick={() => retryUpload(upload)} />
      )}
      <IconButton class="small" icon={X} label={`Cancel ${name}`} onClick={() => cancelUpload(upload)} />
    </li>
  );
}

export function Attachments({ session }: { session: string }) {
  const { attachments } = draftFor(session);
  const uploads = uploadsFor(session);
  if (attachments.length + uploads.length === 0) return null;
  return (
    <ul class="attachments" aria-label="Attachments">
      {attachments.map((attachment) => (
        <Attached key={attachment.id} session={session} attachment={attachment} />
      ))}
      {uploads.map((upload) => (
        <Uploading key={upload.id} upload={upload} />
      ))}
    </ul>
  );
}
