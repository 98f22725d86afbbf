// The shared styles come before the console, which imports each game's, so that a game's rules win ties.
import "../styles/base.css";
import "../styles/components.css";
import "../styles/top-bar.css";
import "../styles/room.css";
import "../styles/canvas.css";
import "../styles/moderation.css";
import "../teaching/teaching.css";
import "./styles/layout.css";
import "./styles/parts.css";
import "./styles/pages.css";
import { render } from "preact";
import { language } from "../i18n";
import { Console } from "./Console";

document.documentElement.lang = language;
render(<Console />, document.getElementById("app") as HTMLElement);
