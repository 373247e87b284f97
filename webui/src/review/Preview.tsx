import { Code, Download, Eye, FileDown } from "lucide";
import { useState } from "preact/hooks";
import { Empty, Problem } from "../ui/Empty";
import { IconButton } from "../ui/Icon";
import { useAction } from "../ui/useAction";
import { fetchFile } from "./calls";
import { MediaPreview, pdf, svg } from "./MediaPreview";
import { type FileProps, TextPreview } from "./TextPreview";
import { baseName } from "./urls";
import { fileSize, reveal } from "./words";

/** A larger file waits for a tap: the link may be slow, or paid for by the megabyte. */
const loadedAtOnce = 10 << 20;

const mediaTypes = new Map([
  ...["png", "gif", "webp", "avif", "bmp", "heic", "jpeg"].map((kind) => [kind, `image/${kind}`] as const),
  ["jpg", "image/jpeg"],
  ["ico", "image/x-icon"],
  ["svg", svg],
  ["mp4", "video/mp4"],
  ["m4v", "video/mp4"],
  ["mov", "video/quicktime"],
  ["webm", "video/webm"],
  ["pdf", pdf],
]);

async function download(id: string, path: string) {
  const href = URL.createObjectURL(await fetchFile(id, "content", { path }, "application/octet-stream"));
  Object.assign(document.createElement("a"), { href, download: baseName(path) }).click();
  // Safari reads it only after asking.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function Preview(props: FileProps) {
  const { id, file } = props;
  const extension = /\.(\w+)$/.exec(file.path)?.[1]?.toLowerCase() ?? "";
  const type = file.office ? pdf : mediaTypes.get(extension);
  const isMarkdown = extension === "md" || extension === "markdown";
  const [asSource, setAsSource] = useState(false);
  const [wanted, setWanted] = useState(file.size <= loadedAtOnce);
  const saving = useAction(() => download(id, file.path));

  function body() {
    if (!type || asSource) return <TextPreview {...props} markdown={isMarkdown && !asSource} />;
    if (wanted) return <MediaPreview {...props} type={type} />;
    return (
      <Empty icon={FileDown} title="This is a large file">
        <button type="button" class="button primary" onClick={() => setWanted(true)}>
          Load {fileSize(file.size)}
        </button>
      </Empty>
    );
  }

  return (
    <>
      <header class="bar review-file">
        <span>
          <span class="clip">{reveal(baseName(file.path))}</span> <small>{fileSize(file.size)}</small>
        </span>
        {(isMarkdown || type === svg) && (
          <IconButton
            icon={asSource ? Eye : Code}
            label={asSource ? "Show the preview" : "Show the source"}
            onClick={() => setAsSource(!asSource)}
          />
        )}
        <IconButton icon={Download} label="Download" aria-disabled={saving.busy} onClick={() => saving.run()} />
      </header>
      <Problem text={saving.error} />
      {body()}
    </>
  );
}
