import { Bookmark, ChevronRight, Plus, SearchX } from "lucide";
import type { Preset } from "../api/types";
import { Link, path, redirect } from "../app/router";
import { Empty, Loading, Problem } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { Page } from "../ui/Page";
import { PresetForm } from "./PresetForm";
import { PresetLabel } from "./PresetLabel";
import { type Offers, useOffers } from "./presets";

function noteOn({ enabled, autoStart }: Preset): string {
  if (!enabled) return "Switched off";
  return autoStart ? "Starts with the daemon" : "";
}

function List({ choices, presets }: Offers) {
  const add = (
    <Link to="/presets/new" class="button primary">
      <Icon of={Plus} />
      New preset
    </Link>
  );
  if (presets.length === 0) {
    return (
      <Empty icon={Bookmark} title="No presets yet">
        <p>Save an agent and a folder that you use often, and start them in one tap.</p>
        {add}
      </Empty>
    );
  }
  return (
    <>
      <div class="card">
        {presets.map((preset) => (
          <Link key={preset.id} to={`/presets/${preset.id}`} class="item">
            <PresetLabel choices={choices} preset={preset} note={noteOn(preset)} />
            <Icon of={ChevronRight} class="muted" />
          </Link>
        ))}
      </div>
      {add}
      <Link to="/new" go={redirect} class="button quiet">
        Start a session
      </Link>
    </>
  );
}

function Editor({ id, choices, presets }: Offers & { id: string }) {
  const saved = presets.find((preset) => preset.id === id);
  if (saved || id === "new") return <PresetForm key={id} choices={choices} saved={saved} />;
  return (
    <Empty icon={SearchX} title="This preset is gone">
      <Link to="/presets" go={redirect} class="button primary">
        Show the presets
      </Link>
    </Empty>
  );
}

function Content({ id }: { id?: string }) {
  const { value: offers, error, retry } = useOffers();
  return (
    <>
      <Problem text={error} retry={retry} />
      {!offers && !error && <Loading />}
      {offers && (id ? <Editor id={id} {...offers} /> : <List {...offers} />)}
    </>
  );
}

export function PresetsPage() {
  const id = path.value.split("/")[2];
  const editing = id === "new" ? "New preset" : "Edit preset";
  return (
    <Page title={id ? editing : "Presets"}>
      {/* Each view loads afresh, so that a form never starts from what was there before a save. */}
      <Content key={id} id={id} />
    </Page>
  );
}
