import { Folder, X } from "lucide";
import { useState } from "preact/hooks";
import { request } from "../api/client";
import { MaxRoomNameRunes, type Room, type RoomMode, type NewRoom as Wanted } from "../api/types";
import { redirect } from "../app/router";
import { shortPath } from "../deck/describe";
import { FolderPicker } from "../start/FolderPicker";
import { Path } from "../start/Path";
import { Problem } from "../ui/Empty";
import { Icon, IconButton } from "../ui/Icon";
import { openSheet } from "../ui/Sheet";
import { useAction } from "../ui/useAction";
import { Frame } from "./Frame";
import { ModeChoice } from "./ModeChoice";
import { NameField } from "./NameField";
import { roomPath } from "./places";

export function NewRoom() {
  const [name, setName] = useState("");
  const [root, setRoot] = useState("");
  const [mode, setMode] = useState<RoomMode>("serial");
  const create = useAction(async () => {
    const room = await request<Room, Wanted>("POST", "/rooms", { name, root, mode });
    redirect(roomPath(room.id));
  });
  const browse = () => openSheet("Choose a folder", <FolderPicker start={root || "~"} onChoose={setRoot} />);
  const shown = root ? shortPath(root) : "None";

  return (
    <Frame title="New room" above="/rooms">
      <form class="card stack padded" onSubmit={create.onSubmit}>
        <NameField value={name} onText={setName} maxLength={MaxRoomNameRunes} />
        <div class="field">
          Shared folder
          <div class="room-line">
            <button type="button" class="item folder-button" aria-label={`Shared folder: ${shown}`} onClick={browse}>
              <Icon of={Folder} />
              <Path text={shown} />
              <b class="accent">Change</b>
            </button>
            {root && <IconButton icon={X} label="No shared folder" onClick={() => setRoot("")} />}
          </div>
        </div>
        <ModeChoice mode={mode} onChoose={setMode} />
        <Problem text={create.error} />
        <button type="submit" class="button primary" aria-disabled={create.busy}>
          Make the room
        </button>
      </form>
    </Frame>
  );
}
