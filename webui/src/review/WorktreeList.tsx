import { GitBranch } from "lucide";
import { request } from "../api/client";
import type { Worktree } from "../api/types";
import { Link } from "../app/router";
import { folderName } from "../deck/describe";
import { sessionWithId } from "../deck/sessions";
import { hostName } from "../hosts/names";
import { revisionOf } from "../link/changes";
import { Empty, Loading, Problem } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { Page } from "../ui/Page";
import { useLoaded } from "../ui/useAction";
import { changesURL } from "./urls";

function Group({ title, worktrees }: { title: string; worktrees: Worktree[] }) {
  if (worktrees.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2 class="caption">{title}</h2>
      <div class="card">
        {worktrees.map(({ id, session, branch, base, host, repository }) => (
          <Link key={id} to={changesURL(id)} class="item">
            <Icon of={GitBranch} class="muted" />
            <span>
              <span class="clip">{sessionWithId(session ?? "")?.name ?? branch}</span>
              <small class="clip">{[hostName(host), folderName(repository), base].filter(Boolean).join(" · ")}</small>
            </span>
          </Link>
        ))}
      </div>
    </section>
  );
}

export function WorktreeList() {
  const { value, error, retry } = useLoaded(() => request<Worktree[]>("GET", "/worktrees"), revisionOf("/worktrees"));
  return (
    <Page title="Worktrees">
      <Problem text={error} retry={retry} />
      {!value && !error && <Loading />}
      {value?.length === 0 && (
        <Empty icon={GitBranch} title="No worktrees">
          <p>Give a new session its own worktree, and it can edit without touching your checkout.</p>
          <Link to="/new" class="button primary">
            New session
          </Link>
        </Empty>
      )}
      <Group title="Left by deleted sessions" worktrees={value?.filter(({ session }) => !session) ?? []} />
      <Group title="In use" worktrees={value?.filter(({ session }) => session) ?? []} />
    </Page>
  );
}
