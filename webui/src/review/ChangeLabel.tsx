import type { Change } from "../api/types";
import { baseName, parentOf } from "./urls";
import { number, reveal } from "./words";

export function Counts({ added, removed }: { added: number; removed: number }) {
  return (
    <b class="counts">
      {added > 0 && <ins>+{number(added)}</ins>} {removed > 0 && <del>−{number(removed)}</del>}
    </b>
  );
}

export function ChangeLabel({ change: { path, from, kind, binary, repository } }: { change: Change }) {
  const what = from ? `renamed from ${from}` : kind !== "modified" && kind;
  const details = [parentOf(path), what, binary && "binary", repository && "repository"].filter(Boolean).join(" · ");
  return (
    <span title={path}>
      <span class="clip">{reveal(baseName(path))}</span> <small class="clip">{reveal(details)}</small>
    </span>
  );
}
