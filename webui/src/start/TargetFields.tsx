import { Folder } from "lucide";
import { type Choices, LocalHost } from "../api/types";
import { Problem } from "../ui/Empty";
import { Choice } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { openSheet } from "../ui/Sheet";
import { FolderPicker } from "./FolderPicker";
import { Path } from "./Path";
import { agentOf, agentsOn, firstTarget, folderOf, hostFolder, pathOn, type Target, withAgent } from "./target";

interface Props {
  choices: Choices;
  target: Target;
  onChange: (target: Target) => void;
}

const asOptions = (named: { id: string; name: string }[]) => named.map(({ id, name }): [string, string] => [id, name]);

/** The host, the agent or profile, and the folder. */
export function TargetFields({ choices, target, onChange }: Props) {
  const { host } = target;
  const offered = agentsOn(choices, host);
  const agent = agentOf(choices, target);
  const folder = folderOf(choices, target);
  const groups = {
    Agent: offered.filter(({ profile }) => !profile),
    "Or a profile": offered.filter(({ profile }) => profile),
  };

  function browse() {
    const base = hostFolder(choices, host);
    const onChoose = (cwd: string) => onChange({ ...target, cwd });
    openSheet("Choose a folder", <FolderPicker host={host} base={base} start={folder} onChoose={onChoose} />);
  }

  return (
    <div class="stack target">
      {(choices.hosts.length > 0 || host !== LocalHost) && (
        <Choice
          legend="Host"
          value={host}
          options={[[LocalHost, "This computer"], ...asOptions(choices.hosts)]}
          onChoose={(next) => onChange(firstTarget(choices, next))}
        />
      )}
      {Object.entries(groups).map(
        ([legend, members]) =>
          members.length > 0 && (
            <Choice
              key={legend}
              legend={legend}
              value={target.agent}
              options={asOptions(members)}
              onChoose={(next) => onChange(withAgent(choices, target, next))}
            />
          ),
      )}
      {agent?.description && <p class="hint">{agent.description}</p>}
      <Problem text={offered.length ? (agent?.problem ?? "") : "hosts.json lists no agents for this host."} />
      <div class="field">
        Folder
        <button
          type="button"
          class="item folder-button"
          aria-label={`Folder: ${pathOn(host, folder)}`}
          onClick={browse}
        >
          <Icon of={Folder} />
          <Path text={pathOn(host, folder)} />
          <b class="accent">Change</b>
        </button>
      </div>
    </div>
  );
}
