import { SearchX } from "lucide";
import { useEffect, useMemo } from "preact/hooks";
import { Link, path } from "../app/router";
import { revisionOf } from "../link/changes";
import { Empty, Loading, Problem } from "../ui/Empty";
import { AddMember } from "./AddMember";
import { Artifacts } from "./Artifacts";
import { Details } from "./Details";
import { Frame } from "./Frame";
import { Feed } from "./feed";
import { NewRoom } from "./NewRoom";
import { roomPath } from "./places";
import { RoomComposer } from "./RoomComposer";
import { RoomList } from "./RoomList";
import { RoomView, UnsentMessages } from "./RoomView";

function OneRoom({ id, part }: { id: string; part?: string }) {
  const feed = useMemo(() => new Feed(id), []);
  const revision = revisionOf(roomPath(id));
  useEffect(() => void feed.refresh(), [revision]);
  const chat = feed.chat.value;

  if (feed.gone.value) {
    return (
      <Empty icon={SearchX} title="This room is gone">
        <p>It has been deleted, or the link is wrong.</p>
        <Link to="/rooms" class="button primary">
          Go to the rooms
        </Link>
      </Empty>
    );
  }
  if (!chat) {
    const problem = feed.problem.value;
    return (
      <>
        <Frame title="Room" above="/rooms">
          {problem ? <Problem text={problem} retry={() => feed.refresh()} /> : <Loading />}
          <UnsentMessages room={id} />
        </Frame>
        {problem && !part && <RoomComposer room={id} members={[]} />}
      </>
    );
  }
  if (part === "details") return <Details room={chat.room} />;
  if (part === "add") return <AddMember room={chat.room} />;
  if (part === "artifacts") return <Artifacts room={chat.room} />;
  return <RoomView feed={feed} chat={chat} />;
}

/** /rooms, /rooms/new, /rooms/ID, and below that /details, /add and /artifacts. */
export function RoomsPage() {
  const [, , id, part] = path.value.split("/");
  if (!id) return <RoomList />;
  return id === "new" ? <NewRoom /> : <OneRoom key={id} id={id} part={part} />;
}
