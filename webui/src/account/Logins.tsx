import { Globe, LogOut, Monitor } from "lucide";
import { request } from "../api/client";
import type { Login } from "../api/types";
import { Icon, IconButton } from "../ui/Icon";
import { SheetForm } from "../ui/Sheet";
import { afresh, openAccountSheet } from "./fresh";
import { ListSection, when } from "./ListSection";

const methodNames: Record<string, string> = { recovery: "recovery code" };

function confirmEnd({ id, browser }: Login) {
  openAccountSheet(
    "End this login?",
    <SheetForm verb="End login" danger submit={() => afresh(() => request("DELETE", `/account/logins/${id}`))}>
      <p>{browser} is logged out and stops getting notifications. If it wasn't you, change the password too.</p>
    </SheetForm>,
  );
}

export function Logins({ logins }: { logins: Login[] }) {
  return (
    <ListSection title="Logged-in browsers">
      {logins.map((login) => (
        <div key={login.id} class="item entry">
          <Icon of={login.remote ? Globe : Monitor} />
          <span>
            {login.browser}
            <small>
              {login.remote ? "Remote" : "Local"}, by {methodNames[login.method] ?? login.method} ·{" "}
              {login.current ? "this browser" : when(login.activeAt)}
            </small>
          </span>
          {!login.current && (
            <IconButton icon={LogOut} label={`End the login of ${login.browser}`} onClick={() => confirmEnd(login)} />
          )}
        </div>
      ))}
    </ListSection>
  );
}
