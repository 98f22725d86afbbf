import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../i18n";
import { brand, isFramed } from "../page";
import { departures, sendDepartures } from "../room/leaving/departures";
import { HOME, LEAVE } from "../route";
import { StatusPage } from "../ui/StatusPage";
import { exitLabel } from "./exit";
import { tellParent } from "./parent";

/** Hands the user back to the platform. A frame never navigates there: its parent decides what follows. */
export function LeavePage() {
  const [hasFailed, setFailed] = useState(false);
  useLayoutEffect(() => {
    // A departure that is still unsent would end with this page, and one that failed is to be read first.
    void sendDepartures().then(() => (departures.news?.kind === "failed" ? setFailed(true) : handBack()));
  }, []);
  return (
    <StatusPage title={t.seeYou}>
      {hasFailed && (
        <button type="button" class="button primary" onClick={handBack}>
          {exitLabel(LEAVE)}
        </button>
      )}
    </StatusPage>
  );
}

function handBack(): void {
  if (location.hash !== LEAVE) return;
  if (isFramed) tellParent({ type: "leave" });
  else location.replace(brand.returnUrl || HOME);
}
