import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Form } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import type { Loading } from "../loading";
import { link, type Section } from "../route";
import { texts } from "../texts";

interface PageProps {
  title: string;
  /** The address and the label of the page above this one. */
  back?: [string, string];
  tags?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** A page's frame. Its heading takes the focus, so that a screen reader announces the new page. */
export function Page({ title, back, tags, actions, children }: PageProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, []);
  useEffect(() => {
    document.title = `${title} · ${texts.console}`;
  }, [title]);
  return (
    <>
      <div class="page-head">
        <div class="row">
          {back && (
            <a class="back" href={back[0]}>
              {back[1]}
              <Icon name="right" />
            </a>
          )}
          <h1 ref={heading} tabIndex={-1}>
            <bdi>{title}</bdi>
          </h1>
          {tags}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </>
  );
}

export function Panel(props: { title: string; actions?: ComponentChildren; children: ComponentChildren }) {
  const id = useId();
  return (
    <section class="panel" aria-labelledby={id}>
      <div class="panel-head">
        <h2 id={id}>{props.title}</h2>
        {props.actions}
      </div>
      {props.children}
    </section>
  );
}

/** Shows a value once it has loaded. If a refresh fails, the old value stays, under a warning. */
export function Loaded<T>({ from, children }: { from: Loading<T>; children: (value: T) => ComponentChildren }) {
  const { value, problem, reload } = from;
  return (
    <>
      {problem && (
        <div class="problem row" role="alert">
          <p class="grow">
            {problem} {value !== undefined && texts.outOfDate}
          </p>
          <button type="button" class="button small" onClick={reload}>
            {texts.tryAgain}
          </button>
        </div>
      )}
      {value === undefined && !problem && (
        <p class="empty" role="status">
          {texts.loading}
        </p>
      )}
      {value !== undefined && children(value)}
    </>
  );
}

/** Labelled values. One without a value is left out. */
export function Facts({ facts }: { facts: [string, ComponentChildren][] }) {
  return (
    <dl class="facts">
      {facts.map(
        ([label, value]) =>
          !!value && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** Opens one of a section's pages by what is typed. */
export function LookUp({ section, label }: { section: Section; label: string }) {
  const [text, setText] = useState("");
  return (
    <Form class="look-up" onSubmit={() => text.trim() && location.assign(link(section, text.trim()))}>
      <input
        aria-label={label}
        placeholder={label}
        required
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button type="submit" class="button">
        {texts.open}
      </button>
    </Form>
  );
}
