import { CornerLeftUp, Folder, FolderGit2, House, Search, Server } from "lucide";
import { useRef, useState } from "preact/hooks";
import { request } from "../api/client";
import { type FolderList, LocalHost } from "../api/types";
import { isPlainEnter, isTouch } from "../app/device";
import { matches } from "../deck/describe";
import { Loading, Problem } from "../ui/Empty";
import { Icon, IconButton } from "../ui/Icon";
import { closeSheet } from "../ui/Sheet";
import { useLoaded } from "../ui/useAction";
import { Path } from "./Path";
import { lastPart, pathOn } from "./target";

const isPath = (text: string) => /^[~/]/.test(text);

interface Props {
  host?: string;
  /** The host's default folder. It may be outside home, where Up doesn't lead. */
  base?: string;
  start: string;
  onChoose: (path: string) => void;
}

export function FolderPicker({ host = LocalHost, base = "~", start, onChoose }: Props) {
  const search = useRef<HTMLInputElement>(null);
  const [path, setPath] = useState(start);
  const [query, setQuery] = useState("");
  const listing = useLoaded(() => request<FolderList>("GET", `/folders?${new URLSearchParams({ host, path })}`), path);
  const list = listing.value;
  const here = list ? pathOn(host, list.path) : "";
  // Folders that start with a dot show only when they are searched for.
  const shown = list?.folders.filter(({ name }) => (query ? matches(name, query) : !name.startsWith("."))) ?? [];

  function enter(next: string) {
    setPath(next);
    setQuery("");
    // The button that had the focus is about to go.
    if (!isTouch.value) search.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    const next = isPath(query) ? query : query && shown[0]?.path;
    if (isPlainEnter(event) && next) enter(next);
  }

  function choose() {
    if (list) onChoose(list.path);
    closeSheet();
  }

  return (
    <div class="folders stack">
      <div class="folders-head">
        <IconButton icon={House} label="Home folder" onClick={() => enter("~")} />
        {base !== "~" && <IconButton icon={Server} label="The host's default folder" onClick={() => enter(base)} />}
        <IconButton
          icon={CornerLeftUp}
          label="Up"
          disabled={!list?.parent}
          onClick={() => enter(list?.parent ?? "~")}
        />
        <Path text={here} />
      </div>
      <label class="search">
        <Icon of={Search} />
        <input
          ref={search}
          type="text"
          aria-label="Filter, or type a path"
          placeholder="Filter, or type a path"
          autocapitalize="none"
          autocorrect="off"
          enterkeyhint="go"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      </label>
      <Problem text={listing.error} retry={list ? undefined : listing.retry} />
      <div key={list?.path} class="scroll">
        {!list && listing.loading && <Loading />}
        {shown.map((folder) => (
          <button key={folder.path} type="button" class="item" onClick={() => enter(folder.path)}>
            <Icon of={folder.git ? FolderGit2 : Folder} class={folder.git ? "accent" : "muted"} />
            <span class="clip">{folder.name}</span>
            {folder.git && <small class="tag">git</small>}
          </button>
        ))}
        {isPath(query) && <p class="hint">Press Enter to open this path.</p>}
        {list && !isPath(query) && shown.length === 0 && (
          <p class="hint">{query ? "No folder here matches." : "There are no visible folders inside this one."}</p>
        )}
        {list?.more && <p class="hint">There are more than can be listed. Type the path of the one you want.</p>}
      </div>
      <button type="button" class="button primary" disabled={!list || listing.loading} onClick={choose}>
        <span class="clip">Use {here === "~" ? "the home folder" : list ? lastPart(here) : "this folder"}</span>
      </button>
    </div>
  );
}
