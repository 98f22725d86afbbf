import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { LanguagePicker } from "../home/Fields";
import { HOME } from "../route";
import { Logo } from "./Marks";

/** A page to read, outside any room. Its styles are in `event.css`. */
export function Shell({ title, subtitle, children }: { title: string; subtitle: string; children: ComponentChildren }) {
  useEffect(() => {
    document.title = `${title} · Inktable`;
    return () => {
      document.title = "Inktable";
    };
  }, [title]);
  return (
    <main class="shell">
      <header>
        <div>
          <h1>
            <bdi>{title}</bdi>
          </h1>
          <p>{subtitle}</p>
        </div>
        <a href={HOME}>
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

/** Each tab is an address and a label. */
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
