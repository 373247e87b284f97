import { ChevronLeft } from "lucide";
import type { ComponentChildren } from "preact";
import { Link, redirect } from "../app/router";
import { Icon } from "../ui/Icon";

function returnToBoard() {
  if (history.state?.cameFrom === "/tasks") history.back();
  else redirect("/tasks");
}

export function Subpage({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <>
      <header class="bar">
        <Link to="/tasks" go={returnToBoard} class="icon-button back" aria-label="Back to the tasks">
          <Icon of={ChevronLeft} />
        </Link>
        <h1>{title}</h1>
      </header>
      <div class="scroll">
        <div class="page">{children}</div>
      </div>
    </>
  );
}
