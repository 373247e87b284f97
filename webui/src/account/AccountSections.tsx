import { ChevronRight, type IconNode, LifeBuoy, Lock, RectangleEllipsis, Smartphone } from "lucide";
import { hasCode, loginKey, request } from "../api/client";
import type { Account } from "../api/types";
import { Loading, Problem } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { closeSheet, openSheet } from "../ui/Sheet";
import { useLoaded } from "../ui/useAction";
import { ChangePassword, ReplaceAuthenticator, ReplaceRecoveryCodes } from "./factors";
import { changes, FreshLogin, openAccountSheet } from "./fresh";
import { ListSection } from "./ListSection";
import { Logins } from "./Logins";
import { Passkeys } from "./Passkeys";

const guessedCodes = "Someone with your password kept guessing codes, so codes are off for them. Change the password.";

function Row({ icon, title, detail, open }: { icon: IconNode; title: string; detail?: string; open: () => void }) {
  return (
    <button type="button" class="item" onClick={open}>
      <Icon of={icon} class="muted" />
      <span>
        {title}
        {detail && <small>{detail}</small>}
      </span>
      <Icon of={ChevronRight} class="muted" />
    </button>
  );
}

function Unlocked({ account }: { account: Account }) {
  return (
    <>
      <ListSection title="Security">
        <Row
          icon={RectangleEllipsis}
          title="Change the password"
          open={() => openAccountSheet("Change the password", <ChangePassword />)}
        />
        <Row
          icon={Smartphone}
          title="Replace the authenticator"
          open={() => openAccountSheet("Replace the authenticator", <ReplaceAuthenticator />)}
        />
        <Row
          icon={LifeBuoy}
          title="New recovery codes"
          detail={`${account.recoveryCodesLeft} left`}
          open={() => openAccountSheet("New recovery codes", <ReplaceRecoveryCodes />)}
        />
      </ListSection>
      <Problem text={account.codesLocked ? guessedCodes : ""} />
      <Passkeys passkeys={account.passkeys} />
      <Logins logins={account.logins} />
    </>
  );
}

const readAccount = () =>
  request<Account>("GET", "/account").catch((error) =>
    hasCode(error, "fresh_login_required") ? ("locked" as const) : Promise.reject(error),
  );

export function AccountSections() {
  const { value, error, retry } = useLoaded(readAccount, `${loginKey.value} ${changes.value}`);
  if (error) return <Problem text={error} retry={retry} />;
  if (!value) return <Loading />;
  if (value !== "locked") return <Unlocked account={value} />;
  return (
    <ListSection title="Security">
      <Row
        icon={Lock}
        title="Manage how you log in"
        detail="Password, authenticator, passkeys and other browsers"
        open={() => openSheet("Confirm that it's you", <FreshLogin done={closeSheet} />)}
      />
    </ListSection>
  );
}
