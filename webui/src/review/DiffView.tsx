import { ChevronDown, ChevronUp, FileText } from "lucide";
import { useMemo, useRef, useState } from "preact/hooks";
import { type Change, type Diff, PageDiffLines, type Review } from "../api/types";
import { Link, redirect } from "../app/router";
import { Empty, Loading, Problem } from "../ui/Empty";
import { Icon, IconButton } from "../ui/Icon";
import { useLoaded } from "../ui/useAction";
import { ChangeLabel } from "./ChangeLabel";
import { read } from "./calls";
import { Lines } from "./Lines";
import { Pager } from "./Pager";
import { diffURL, fileURL } from "./urls";

interface Props {
  id: string;
  review: Review;
  revision: string;
  change: Change;
  previous?: Change;
  next?: Change;
}

function whyNoLines({ kind, repository, from }: Change, { binary }: Diff): string {
  if (repository) return "This is a repository of its own";
  if (binary) return "This file is binary, or too large to compare";
  if (from) return "Only its name has changed";
  return kind === "untracked" || kind === "added" || kind === "deleted" ? "This file is empty" : "No lines differ";
}

function Body({ id, review, revision, change }: Props) {
  const [offset, setOffset] = useState(0);
  const versions = useRef<Record<string, string>>({});
  const { path, from } = change;
  const { value, error, retry } = useLoaded(async () => {
    // Every page comes from one version of the diff, until a refresh or a failure.
    const version = versions.current[revision];
    versions.current = {};
    const diff = await read<Diff>(id, "diff", { path, from, offset, version });
    versions.current = { [revision]: diff.version };
    return { ...diff, offset };
  }, `${revision} ${offset}`);
  // A refresh that finds the same diff keeps the lines that the owner has chosen.
  const lines = useMemo(() => value?.lines ?? [], [value?.version, value?.offset]);

  if (error) return <Problem text={error} retry={retry} />;
  if (!value) return <Loading />;
  if (value.total === 0 || change.repository) return <Empty icon={FileText} title={whyNoLines(change, value)} />;
  return (
    <Lines key={value.offset} review={review} path={path} label="Diff" lines={lines}>
      <Pager of="the diff" offset={value.offset} size={PageDiffLines} total={value.total} onTurn={setOffset} />
    </Lines>
  );
}

export function DiffView(props: Props) {
  const { id, change, previous, next } = props;
  const open = (other?: Change) => other && redirect(diffURL(id, other.path));
  return (
    <div class="screen review-detail">
      <header class="bar review-file">
        <ChangeLabel change={change} />
        {change.kind !== "deleted" && (
          <Link to={fileURL(id, change.path)} class="icon-button" aria-label="Open the file" title="Open the file">
            <Icon of={FileText} />
          </Link>
        )}
        <IconButton icon={ChevronUp} label="Previous file" disabled={!previous} onClick={() => open(previous)} />
        <IconButton icon={ChevronDown} label="Next file" disabled={!next} onClick={() => open(next)} />
      </header>
      <Body key={change.path} {...props} />
    </div>
  );
}
