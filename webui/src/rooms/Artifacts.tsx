import { FileText } from "lucide";
import { request } from "../api/client";
import type { Artifact, Room } from "../api/types";
import { Link } from "../app/router";
import { formatSize } from "../compose/uploads";
import { age } from "../deck/describe";
import { sessionWithId } from "../deck/sessions";
import { revisionOf } from "../link/changes";
import { fileURL } from "../review/urls";
import { Empty, Loading, Problem } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { useLoaded } from "../ui/useAction";
import { Frame } from "./Frame";
import { roomPath } from "./places";

function ArtifactRow({ file }: { file: Artifact }) {
  const canOpen = sessionWithId(file.session);
  const facts = [file.authors.join(", "), formatSize(file.size), age(file.updatedAt, Date.now())].join(" · ");
  const content = (
    <>
      <Icon of={FileText} class="muted" />
      <span>
        {file.name}
        <small>{canOpen ? facts : `${facts}. Its session is deleted; it was at ${file.path}`}</small>
      </span>
    </>
  );
  if (!canOpen) return <div class="item">{content}</div>;
  return (
    <Link to={fileURL(file.session, file.path)} class="item">
      {content}
    </Link>
  );
}

export function Artifacts({ room }: { room: Room }) {
  const load = () => request<Artifact[]>("GET", roomPath(room.id, "/artifacts"));
  const { value: files, error, retry } = useLoaded(load, revisionOf(roomPath(room.id)));
  return (
    <Frame title="Artifacts" above={roomPath(room.id)}>
      <Problem text={error} retry={retry} />
      {!files && !error && <Loading />}
      {files?.length === 0 && (
        <Empty icon={FileText} title="No files yet">
          <p>Files that members write while they answer are gathered here.</p>
        </Empty>
      )}
      {files && files.length > 0 && (
        <div class="card">
          {files.map((file) => (
            <ArtifactRow key={file.host + file.path} file={file} />
          ))}
        </div>
      )}
    </Frame>
  );
}
