import { useEffect, useState } from "preact/hooks";
import { loginKey, messageOf, request } from "../api/client";
import type { LinkToken, LoggedIn } from "../api/types";
import { Pair } from "../remote/Pair";
import { Loading } from "../ui/Empty";
import { Login } from "./Login";
import { RecoveryCodes } from "./RecoveryCodes";
import { Setup } from "./Setup";
import { dropLink, finishLogin, gate, linkToken } from "./state";

function Step() {
  const [linkProblem, setLinkProblem] = useState("");
  const token = gate.value === "link" ? linkToken.value : "";
  useEffect(() => {
    if (!token) return;
    request<LoggedIn, LinkToken>("POST", "/auth/redeem", { token }).then(
      ({ key }) => finishLogin(key),
      (error) => {
        if (!loginKey.peek()) setLinkProblem(messageOf(error));
        dropLink();
      },
    );
  }, [token]);

  if (gate.value === "recovery") return <RecoveryCodes />;
  if (gate.value === "pair") return <Pair />;
  if (gate.value === "setup") return <Setup key={linkToken.value} token={linkToken.value} />;
  return token ? <Loading /> : <Login linkProblem={linkProblem} />;
}

export function Gate() {
  return (
    <div class="scroll">
      <div class="gate stack">
        <img src="/icon.svg" alt="" width="56" height="56" />
        <Step />
      </div>
    </div>
  );
}
