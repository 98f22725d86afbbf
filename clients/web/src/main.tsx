import { render } from "preact";
import { App } from "./App";
import { language } from "./i18n";
import { refreshTokens } from "./identity";
import { readServerInfo } from "./server";
import "./styles/base.css";
import "./styles/parts.css";
import "./styles/home.css";
import "./styles/room.css";
import "./styles/canvas.css";
import "./styles/pictomania.css";
import "./styles/no-limite.css";

document.documentElement.lang = language;
refreshTokens();
void readServerInfo().then(() => render(<App />, document.getElementById("app") as HTMLElement));
