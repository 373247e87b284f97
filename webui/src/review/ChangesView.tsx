import { Check, FileDiff, FileMinus, FilePen, FilePlus, FileSymlink, FileWarning, Folder, type IconNode } from "lucide";
import { useState } from "preact/hooks";
import { type ChangeKind, type Changes, PageChanges, type Review } from "../api/types";
import { Link, navigate, redirect } from "../app/router";
import { Empty, Loading, Problem } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { useLoaded } from "../ui/useAction";
import { ChangeLabel, Counts } from "./ChangeLabel";
import { read } from "./calls";
import { DiffView } from "./DiffView";
import { Pager } from "./Pager";
import { diffURL, fileURL } from "./urls";
import { WorktreeCard } from "./WorktreeCard";
import { count } from "./words";

const icons: Record<ChangeKind, IconNode> = {
  added: FilePlus,
  untracked: FilePlus,
  modified: FilePen,
  deleted: FileMinus,
  renamed: FileSymlink,
  conflicted: FileWarning,
};

interface Props {
  id: string;
  review: Review;
  file: string;
  revision: string;
}

function FileList({ id, review, file, changes }: Props & { changes: Changes }) {
  if (!changes.git) {
    return (
      <Empty icon={Folder} title="This folder is not in a git repository">
        <Link to={fileURL(id)} go={redirect} class="button">
          Browse its files
        </Link>
      </Empty>
    );
  }
  const since = review.worktree ? `since it left ${review.worktree.base}` : "since the last commit";
  if (changes.total === 0) return <Empty icon={Check} title={`No changes ${since}`} />;
  return (
    <section aria-label="Changed files">
      <p class="hint review-summary">
        <span>
          {count(changes.total, "file")} changed {!review.worktree && changes.branch ? `on ${changes.branch}` : since}
          {changes.partial && ", and more that can't be listed"}
        </span>
        <Counts {...changes} />
      </p>
      <div class="card">
        {changes.files.map((change) => (
          <Link
            key={change.path}
            to={diffURL(id, change.path)}
            go={file ? redirect : navigate}
            class="item"
            aria-current={change.path === file}
          >
            <Icon of={icons[change.kind]} class={change.kind === "conflicted" ? "attention" : "muted"} />
            <ChangeLabel change={change} />
            <Counts {...change} />
          </Link>
        ))}
      </div>
    </section>
  );
}

export function ChangesView(props: Props) {
  const { id, review, file, revision } = props;
  const [offset, setOffset] = useState(0);
  const { value, error, retry } = useLoaded(
    async () => ({ ...(await read<Changes>(id, "changes", { offset })), offset }),
    `${revision} ${offset}`,
  );
  const at = value?.files.findIndex(({ path }) => path === file) ?? -1;
  const neighbour = (step: number) => (at < 0 ? undefined : value?.files[at + step]);
  const change = neighbour(0) ?? { path: file, kind: "modified", added: 0, removed: 0 };
  return (
    <div class={file && value ? "review-split open" : "review-split"}>
      <div class="screen review-list">
        <div class="scroll" key={value?.offset ?? 0}>
          <div class="page">
            {review.worktree && <WorktreeCard review={review} worktree={review.worktree} revision={revision} />}
            <Problem text={error} retry={retry} />
            {value ? <FileList {...props} changes={value} /> : !error && <Loading />}
          </div>
        </div>
        {value && (
          <Pager of="changes" offset={value.offset} size={PageChanges} total={value.total} onTurn={setOffset} />
        )}
      </div>
      {file && value ? (
        <DiffView {...props} change={change} previous={neighbour(-1)} next={neighbour(1)} />
      ) : (
        <div class="screen review-detail">
          {Boolean(value?.total) && <Empty icon={FileDiff} title="Choose a file" />}
        </div>
      )}
    </div>
  );
}
