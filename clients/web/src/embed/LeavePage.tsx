import { useLayoutEffect } from "preact/hooks";
import { t } from "../i18n";
import { brand, isFramed } from "../page";
import { HOME } from "../route";
import { StatusPage } from "../ui/StatusPage";
import { tellParent } from "./parent";

/** Hands the user back to the platform. A frame never navigates there: its parent decides what follows. */
export function LeavePage() {
  useLayoutEffect(() => {
    if (isFramed) tellParent({ type: "leave" });
    else location.replace(brand.returnUrl || HOME);
  }, []);
  return <StatusPage title={t.seeYou} />;
}
