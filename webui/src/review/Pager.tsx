import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight, type IconNode } from "lucide";
import { IconButton } from "../ui/Icon";
import { number } from "./words";

interface Props {
  of: string;
  offset: number;
  size: number;
  total: number;
  onTurn: (offset: number) => void;
}

/** One page at a time is on screen, so a list of any length costs the same. */
export function Pager({ of, offset, size, total, onTurn }: Props) {
  if (total <= size && offset === 0) return null;
  const last = Math.max(0, Math.ceil(total / size) - 1) * size;
  function turn(icon: IconNode, label: string, wanted: number) {
    const to = Math.max(0, Math.min(wanted, last));
    return <IconButton icon={icon} label={label} disabled={to === offset} onClick={() => onTurn(to)} />;
  }
  return (
    <nav class="review-foot" aria-label={`Pages of ${of}`}>
      {turn(ChevronsLeft, "First page", 0)}
      {turn(ChevronLeft, "Previous page", offset - size)}
      <span class="hint" role="status">
        {number(Math.min(offset + 1, total))}–{number(Math.min(offset + size, total))} of {number(total)}
      </span>
      {turn(ChevronRight, "Next page", offset + size)}
      {turn(ChevronsRight, "Last page", last)}
    </nav>
  );
}
