import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { homeLink } from "../embed/exit";
import { LanguagePicker } from "../home/Fields";
import { brand } from "../page";
import { Logo } from "./Symbols";

interface Props {
  title: string;
  subtitle: string;
  /** Controls that are shown beside the title if there is room. */
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** The layout of the tournament and leaderboard pages. Its styles are in `styles/shell.css`. */
export function Shell({ title, subtitle, tools, children }: Props) {
  useEffect(() => {
    document.title = `${title} · ${brand.name}`;
    return () => {
      document.title = brand.name;
    };
  }, [title]);
  return (
    <main class="shell">
      <header>
        <div class="grow">
          <h1>
            <bdi>{title}</bdi>
          </h1>
          <p>{subtitle}</p>
        </div>
        {tools}
        <a class="to-home" href={homeLink()}>
          <Logo />
        </a>
      </header>
      {children}
      <footer>
        <LanguagePicker />
      </footer>
    </main>
  );
}

/** A row of tabs, each given as an address and a label. */
export function Tabs({ label, current, tabs }: { label: string; current: string; tabs: [string, string][] }) {
  return (
    <nav class="shell-tabs" aria-label={label}>
      {tabs.map(([link, text]) => (
        <a key={link} href={link} aria-current={link === current ? "page" : undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}
