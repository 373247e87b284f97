import { ChevronLeft, RefreshCw } from "lucide";
import { useState } from "preact/hooks";
import { request } from "../api/client";
import type { Review } from "../api/types";
import { Link, path, redirect, sessionURL } from "../app/router";
import { sessionWithId } from "../deck/sessions";
import { revisionOf } from "../link/changes";
import { Loading, Problem } from "../ui/Empty";
import { Icon, IconButton } from "../ui/Icon";
import { useLoaded } from "../ui/useAction";
import { ChangesView } from "./ChangesView";
import { FilesView } from "./FilesView";
import { changesURL, fileURL, parentOf, parseReviewURL } from "./urls";
import { WorktreeList } from "./WorktreeList";

/** Retraces the step that led here, whether from a list or a room. A page that was opened directly goes up instead. */
const goBack = (above: string) => (history.state?.cameFrom ? history.back() : redirect(above));

function Reviewing({ id, tab, file }: ReturnType<typeof parseReviewURL>) {
  const [refreshes, setRefreshes] = useState(0);
  const { value: review, error, retry } = useLoaded(() => request<Review>("GET", `/review/${id}`), refreshes);
  // The start or end of an agent's turn, or a merge, may have changed the diff. A video shouldn't restart for that.
  const revision = `${refreshes} ${revisionOf("/worktrees")} ${sessionWithId(review?.session ?? id)?.state}`;
  const origin = review?.session ? sessionURL(review.session) : review ? "/review" : "/";
  const above = !file ? origin : tab === "files" ? fileURL(id, parentOf(file)) : changesURL(id);
  return (
    <>
      <header class="bar review-bar">
        <Link to={above} go={goBack} class="icon-button back" aria-label="Back">
          <Icon of={ChevronLeft} />
        </Link>
        <h1 class="clip">{review?.name ?? "Review"}</h1>
        <div class="segments">
          <button type="button" aria-pressed={tab === "changes"} onClick={() => redirect(changesURL(id))}>
            Changes
          </button>
          <button type="button" aria-pressed={tab === "files"} onClick={() => redirect(fileURL(id))}>
            Files
          </button>
        </div>
        <IconButton icon={RefreshCw} label="Refresh" onClick={() => setRefreshes(refreshes + 1)} />
      </header>
      <div class="screen review">
        <Problem text={error} retry={retry} />
        {!review && !error && <Loading />}
        {review && tab === "changes" && <ChangesView id={id} review={review} file={file} revision={revision} />}
        {review && tab === "files" && <FilesView id={id} review={review} file={file} revision={String(refreshes)} />}
      </div>
    </>
  );
}

export function ReviewPage() {
  const at = parseReviewURL(path.value);
  return at.id ? <Reviewing key={at.id} {...at} /> : <WorktreeList />;
}
