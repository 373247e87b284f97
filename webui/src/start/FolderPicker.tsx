import { CornerLeftUp, Folder, FolderGit2, House, Search } from "lucide";
import { useRef, useState } from "preact/hooks";
import { request } from "../api/client";
import type { FolderList } from "../api/types";
import { isPlainEnter, isTouch } from "../app/device";
import { folderName, matches, shortPath } from "../deck/describe";
import { Loading, Problem } from "../ui/Empty";
import { Icon, IconButton } from "../ui/Icon";
import { closeSheet } from "../ui/Sheet";
import { useLoaded } from "../ui/useAction";

const isPath = (text: string) => /^[~/]/.test(text);

export function FolderPicker({ start, onChoose }: { start: string; onChoose: (path: string) => void }) {
  const search = useRef<HTMLInputElement>(null);
  const [path, setPath] = useState(start);
  const [query, setQuery] = useState("");
  const listing = useLoaded(() => request<FolderList>("GET", `/folders?path=${encodeURIComponent(path)}`), path);
  const list = listing.value;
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
        <IconButton
          icon={CornerLeftUp}
          label="Up"
          disabled={!list?.parent}
          onClick={() => enter(list?.parent ?? "~")}
        />
        <b class="clip">{list && shortPath(list.path)}</b>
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
      <Problem text={listing.error} />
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
        <span class="clip">Use {list?.parent ? folderName(list.path) : "the home folder"}</span>
      </button>
    </div>
  );
}
