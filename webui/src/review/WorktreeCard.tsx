import { GitBranch } from "lucide";
import { useState } from "preact/hooks";
import { request } from "../api/client";
import type { Merged, Names, Review, Worktree, WorktreeCheck, WorktreeMerge } from "../api/types";
import { navigate, redirect, sessionURL } from "../app/router";
import { shortPath } from "../deck/describe";
import { sessionWithId } from "../deck/sessions";
import { Problem, Spinner } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { openSheet, SheetForm } from "../ui/Sheet";
import { toast } from "../ui/toast";
import { useAction, useLoaded } from "../ui/useAction";
import { count, number, reveal } from "./words";

interface Checked {
  worktree: Worktree;
  check: WorktreeCheck;
}

function NameList({ names, heading }: { names: Names; heading?: string }) {
  if (names.total === 0) return null;
  const more = names.total - names.first.length;
  return (
    <div>
      {heading && <b>{heading}</b>}
      <ul>
        {names.first.map((name) => (
          <li key={name}>
            <code>{reveal(name)}</code>
          </li>
        ))}
        {more > 0 && <li>and {number(more)} more</li>}
      </ul>
    </div>
  );
}

function MergeForm({ worktree, check, name }: Checked & { name: string }) {
  const [message, setMessage] = useState(name);
  async function merge() {
    await request<Merged, WorktreeMerge>("POST", `/worktrees/${worktree.id}/merge`, {
      version: check.version,
      message,
    });
    toast(`Merged into ${worktree.base}.`);
  }
  return (
    <SheetForm verb="Merge" submit={merge}>
      <p>
        This adds the work to <b>{worktree.base}</b> in {shortPath(worktree.repository)}. Nothing is pushed.
      </p>
      {check.uncommitted.total > 0 && (
        <label class="field">
          Commit message for {count(check.uncommitted.total, "uncommitted file")}
          <input type="text" value={message} onInput={(event) => setMessage(event.currentTarget.value)} />
        </label>
      )}
    </SheetForm>
  );
}

function RemoveForm({ worktree, check }: Checked) {
  async function remove() {
    await request("DELETE", `/worktrees/${worktree.id}?discard=${check.loss ? check.version : ""}`);
    redirect("/review");
  }
  const isListed = check.uncommitted.total + check.unmerged.total + check.ignored.total > 0;
  return (
    <SheetForm verb={check.loss ? "Discard and remove" : "Remove"} danger submit={remove}>
      <p>
        This deletes {shortPath(worktree.path)} and the branch {worktree.branch}.{" "}
        {check.loss ? <b>You will lose {isListed ? "this for good:" : `${check.loss}.`}</b> : "Nothing is lost."}
      </p>
      <NameList heading="Uncommitted files" names={check.uncommitted} />
      <NameList heading="Unmerged commits" names={check.unmerged} />
      <NameList heading="Ignored by git" names={check.ignored} />
      {worktree.session && <p class="hint">Its session keeps its chat, but can't be resumed afterwards.</p>}
    </SheetForm>
  );
}

function verdict({ worktree: { base }, check }: Checked): string {
  return {
    nothing: `Nothing to merge: ${base} has all of it`,
    clean: `Merges cleanly into ${base}`,
    conflicts: `Conflicts with ${base} in ${count(check.conflicts.total, "file")}`,
    blocked: check.problem ?? "",
  }[check.state];
}

export function WorktreeCard({ review, worktree, revision }: { review: Review; worktree: Worktree; revision: string }) {
  const path = `/worktrees/${worktree.id}`;
  const { value: check, error, retry } = useLoaded(() => request<WorktreeCheck>("GET", `${path}/check`), revision);
  const session = sessionWithId(worktree.session ?? "");
  const isRunning = session && session.state !== "exited";
  const resolve = useAction(async (id: string) => {
    await request("POST", `${path}/resolve`);
    navigate(sessionURL(id, "chat"));
  });
  return (
    <section class="card padded stack" aria-label="Worktree">
      <p class="hint clip">
        <Icon of={GitBranch} /> {worktree.branch}
      </p>
      <Problem text={error} retry={retry} />
      {!check && !error && (
        <p>
          <Spinner /> Checking the merge…
        </p>
      )}
      {check && (
        <>
          <b role="status" class={check.state === "conflicts" ? "attention" : undefined}>
            {verdict({ worktree, check })}
          </b>
          <NameList names={check.conflicts} />
          {check.state === "clean" && (
            <button
              type="button"
              class="button primary"
              onClick={() =>
                openSheet(`Merge into ${worktree.base}?`, <MergeForm {...{ worktree, check }} name={review.name} />)
              }
            >
              Merge
            </button>
          )}
          {check.state === "conflicts" && session?.chat && (
            <button
              type="button"
              class="button primary"
              aria-disabled={resolve.busy}
              onClick={() => resolve.run(session.id)}
            >
              Ask the agent to resolve
            </button>
          )}
          <Problem text={resolve.error} />
          {!isRunning && (
            <button
              type="button"
              class="button failed"
              onClick={() => openSheet("Remove this worktree?", <RemoveForm {...{ worktree, check }} />)}
            >
              Remove worktree
            </button>
          )}
        </>
      )}
    </section>
  );
}
