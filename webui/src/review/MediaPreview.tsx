import { FileText } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { isTouch } from "../app/device";
import { Empty, Problem, Spinner } from "../ui/Empty";
import { fetchFile } from "./calls";
import type { FileProps } from "./TextPreview";
import { baseName } from "./urls";
import { useFile } from "./useFile";

export const pdf = "application/pdf";
export const svg = "image/svg+xml";

/** Opened in a tab of its own, an SVG at a blob: address would run as the app. At a data: address it has no origin. */
function addressOf(blob: Blob): Promise<string> | string {
  if (blob.type !== svg) return URL.createObjectURL(blob);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

export function MediaPreview({ id, file, revision, type }: FileProps & { type: string }) {
  const { value, error, retry } = useFile(
    async (signal) =>
      addressOf(await fetchFile(id, file.office ? "pdf" : "content", { path: file.path }, type, signal)),
    revision,
  );
  const [undecodable, setUndecodable] = useState("");
  useEffect(() => () => void (value && URL.revokeObjectURL(value)), [value]);
  const name = baseName(file.path);
  const onError = () => setUndecodable(value ?? "");

  if (error) return <Problem text={`${error} You can download it instead.`} retry={retry} />;
  if (!value) {
    return (
      <p class="empty" role="status">
        <Spinner /> {file.office ? "Converting to PDF…" : "Loading…"}
      </p>
    );
  }
  if (undecodable === value) return <Problem text="This browser can't show this file. You can download it instead." />;
  if (type.startsWith("image/")) return <img class="review-media" src={value} alt={name} onError={onError} />;
  if (type !== pdf) {
    // biome-ignore lint/a11y/useMediaCaption: the file is the agent's, and comes with none
    return <video class="review-media" src={value} aria-label={name} controls playsInline onError={onError} />;
  }
  // In a frame, a phone shows at most the first page.
  if (navigator.pdfViewerEnabled && !isTouch.value) return <iframe class="review-media" src={value} title={name} />;
  return (
    <Empty icon={FileText} title="The PDF is ready">
      <a class="button primary" href={value} target="_blank" rel="noopener">
        Open the PDF
      </a>
    </Empty>
  );
}
