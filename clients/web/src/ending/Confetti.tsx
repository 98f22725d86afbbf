const PIECES = 48;

/** Paper that falls over the page. The pieces are scattered by steps that share no factor with their ranges. */
export function Confetti() {
  return (
    <div class="confetti" aria-hidden="true">
      {Array.from({ length: PIECES }, (_, index) => (
        <i
          key={index}
          class={`team-${1 + (index % 4)}`}
          style={{ left: `${(index * 37) % 100}%`, "--wait": (index * 7) % 19, "--slow": (index * 5) % 11 }}
        />
      ))}
    </div>
  );
}
