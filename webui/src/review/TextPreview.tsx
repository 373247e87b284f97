import { FileQuestion } from "lucide";
import { useMemo, useState } from "preact/hooks";
import { type DiffLine, type Listing, PageDiffLines, type Review } from "../api/types";
import { Markdown } from "../chat/Markdown";
import { Empty, Loading, Problem } from "../ui/Empty";
import { fetchFile } from "./calls";
import { Lines } from "./Lines";
import { Pager } from "./Pager";
import { useFile } from "./useFile";
import { fileSize } from "./words";

const mostBytes = 1 << 20;
const longestLine = 2000;
const longestMarkdown = 100_000;

export interface FileProps {
  id: string;
  review: Review;
  file: Listing;
  revision: string;
}

/** Returns null for anything but UTF-8 text. A character that the limit cut in two is left out. */
function decode(bytes: ArrayBuffer): string | null {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true });
    return text.includes("\0") ? null : text;
  } catch {
    return null;
  }
}

function Source({ review, file, text }: FileProps & { text: string }) {
  const [offset, setOffset] = useState(0);
  const all = useMemo(() => text.replace(/\r?\n$/, "").split(/\r?\n/), [text]);
  const lines = useMemo(
    () =>
      all.slice(offset, offset + PageDiffLines).map(
        (line, i): DiffLine => ({
          kind: "context",
          new: offset + i + 1,
          text: line.slice(0, longestLine),
          clipped: line.length > longestLine,
        }),
      ),
    [all, offset],
  );
  return (
    <Lines key={offset} review={review} path={file.path} label="Text" lines={lines}>
      <Pager of="the text" offset={offset} size={PageDiffLines} total={all.length} onTurn={setOffset} />
    </Lines>
  );
}

export function TextPreview({ markdown, ...props }: FileProps & { markdown: boolean }) {
  const { id, file, revision } = props;
  const { value, error, retry } = useFile(async (signal) => {
    const blob = await fetchFile(id, "content", { path: file.path, limit: mostBytes }, "text/plain", signal);
    return decode(await blob.arrayBuffer());
  }, revision);

  if (error) return <Problem text={error} retry={retry} />;
  if (value === undefined) return <Loading />;
  if (value === "") return <Empty icon={FileQuestion} title="This file is empty" />;
  if (value === null) {
    return (
      <Empty icon={FileQuestion} title="No preview">
        <p>This isn't UTF-8 text, an image, a video or a document. You can download it.</p>
      </Empty>
    );
  }
  if (markdown && value.length <= longestMarkdown) {
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari lets the keyboard scroll only what can take the focus
      <section class="scroll" aria-label="Document" tabIndex={0}>
        <div class="page">
          <Markdown text={value} />
        </div>
      </section>
    );
  }
  return (
    <>
      {file.size > mostBytes && (
        <p class="notice">This is the first {fileSize(mostBytes)}. Download it for the rest.</p>
      )}
      <Source {...props} text={value} />
    </>
  );
}
