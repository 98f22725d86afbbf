/** A name on one line. One that is too long loses its middle, since its last word may be what tells it apart. */
export function OneLineName({ name }: { name: string }) {
  const lastWordAt = Math.max(0, name.lastIndexOf(" "));
  return (
    <bdi class="one-line-name">
      {lastWordAt > 0 && <span>{name.slice(0, lastWordAt)}</span>}
      <span>{name.slice(lastWordAt)}</span>
    </bdi>
  );
}
