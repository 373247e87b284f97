import { request } from "../api/client";
import type { Choices, Preset } from "../api/types";
import { redirect } from "../app/router";
import { loadChoices } from "../hosts/names";
import { revisionOf } from "../link/changes";
import type { Target } from "../start/target";
import { useLoaded } from "../ui/useAction";

export interface Offers {
  choices: Choices;
  presets: Preset[];
}

/** Both arrive together, so that no row appears above one that a finger is on its way to. */
export const useOffers = () =>
  useLoaded(async (): Promise<Offers> => {
    const [choices, presets] = await Promise.all([loadChoices(), request<Preset[]>("GET", "/presets")]);
    return { choices, presets };
  }, revisionOf("/choices") + revisionOf("/presets"));

type Proposal = Target & { name: string };

let proposal: Proposal | undefined;

/** Opens the form for a new preset, filled in from the new-session form. */
export function proposePreset(filled: Proposal): void {
  proposal = filled;
  redirect("/presets/new");
}

export function takeProposal(): Proposal | undefined {
  const taken = proposal;
  proposal = undefined;
  return taken;
}
