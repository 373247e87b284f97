import { File, FileSymlink, Folder, Search } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { type Listing, PageFiles, type Review } from "../api/types";
import { Link } from "../app/router";
import { Empty, Loading, Problem } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { useLoaded } from "../ui/useAction";
import { read } from "./calls";
import { Pager } from "./Pager";
import { Preview } from "./Preview";
import { baseName, fileURL, parentOf } from "./urls";
import { reveal } from "./words";

const icons = { folder: Folder, file: File, link: FileSymlink };
const typingPauseMs = 250;

interface Place {
  q: string;
  offset: number;
}

function Trail({ id, root, path }: { id: string; root: string; path: string }) {
  const parts = path.split("/").filter(Boolean);
  return (
    <nav class="review-trail" aria-label="Folders" ref={(trail) => trail?.scrollTo(trail.scrollWidth, 0)}>
      {[baseName(root), ...parts].map((name, depth) => (
        <Link key={depth} to={fileURL(id, parts.slice(0, depth).join("/"))} class="button quiet">
          {reveal(name)}
        </Link>
      ))}
    </nav>
  );
}

function SearchBox({ q, onSearch }: { q: string; onSearch: (q: string) => void }) {
  const [text, setText] = useState(q);
  useEffect(() => {
    const timer = setTimeout(() => text.trim() !== q && onSearch(text.trim()), typingPauseMs);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <label class="search">
      <Icon of={Search} />
      <input
        type="search"
        aria-label="Find by name"
        placeholder="Find by name"
        autocapitalize="off"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
    </label>
  );
}

function Entries({ id, listing }: { id: string; listing: Listing & Place }) {
  if (listing.total === 0)
    return <Empty icon={Folder} title={listing.q ? "No name matches" : "This folder is empty"} />;
  return (
    <section class="card" aria-label="Files">
      {listing.entries.map(({ path, kind }) => (
        <Link key={path} to={fileURL(id, path)} class="item">
          <Icon of={icons[kind]} class={kind === "folder" ? "accent" : "muted"} />
          <span>
            <span class="clip">{reveal(baseName(path))}</span>
            {listing.q && <small class="clip">{reveal(parentOf(path))}</small>}
          </span>
        </Link>
      ))}
    </section>
  );
}

interface Props {
  id: string;
  review: Review;
  file: string;
  revision: string;
}

function Location({
  id,
  review,
  file,
  revision,
  place,
  onMove,
}: Props & { place: Place; onMove: (to: Place) => void }) {
  const { value, error, retry } = useLoaded(
    async () => ({ ...(await read<Listing>(id, "files", { path: file, ...place })), ...place }),
    `${revision} ${place.offset} ${place.q}`,
  );
  if (value?.kind === "file" && !error) {
    return (
      <>
        <Trail id={id} root={review.root} path={parentOf(value.path)} />
        <Preview id={id} review={review} file={value} revision={revision} />
      </>
    );
  }
  return (
    <>
      <Trail id={id} root={review.root} path={value?.path ?? ""} />
      {value && <SearchBox q={place.q} onSearch={(q) => onMove({ q, offset: 0 })} />}
      <div class="scroll" key={`${value?.offset} ${value?.q}`}>
        <div class="page">
          <Problem text={error} retry={retry} />
          {value?.partial && <p class="hint">There are too many names to look at them all.</p>}
          {value ? <Entries id={id} listing={value} /> : !error && <Loading />}
        </div>
      </div>
      {value && (
        <Pager
          of="files"
          offset={value.offset}
          size={PageFiles}
          total={value.total}
          onTurn={(offset) => onMove({ q: place.q, offset })}
        />
      )}
    </>
  );
}

export function FilesView(props: Props) {
  // Coming back from a file finds the search and the page as they were left.
  const [places, setPlaces] = useState(new Map<string, Place>());
  const place = places.get(props.file) ?? { q: "", offset: 0 };
  return (
    <div class="screen review-files">
      <Location
        key={props.file}
        {...props}
        place={place}
        onMove={(to) => setPlaces(new Map(places).set(props.file, to))}
      />
    </div>
  );
}
