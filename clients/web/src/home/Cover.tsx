import type { Game } from "../games";

/** The picture on each game's box. */
export function Cover({ game }: { game: Game }) {
  return (
    <svg class={`cover ${game}`} viewBox="0 0 320 110" aria-hidden="true">
      {game === "pictomania" ? (
        <>
          <g transform="rotate(-8 70 60)">
            <rect x="28" y="24" width="84" height="66" rx="7" />
            <path d="M46 58q18-24 40 0q-22 24-40 0zM86 58l13-11v22zM56 55h1" />
          </g>
          <g transform="rotate(7 250 60)">
            <rect x="208" y="24" width="84" height="66" rx="7" />
            <path d="M230 58l20-22 20 22M234 56v22h32V56M246 78V66h8v12" />
          </g>
          <rect x="114" y="14" width="92" height="74" rx="7" />
          <path d="M141 44l-2-17 14 9q7-2 14 0l14-9-2 17q8 30-19 31q-27-1-19-31zM152 51v2M168 51v2M155 62q5 5 10 0M128 56l12 2M192 56l-12 2" />
          <circle class="gold" cx="204" cy="86" r="15" />
          <path d="M198 81q6-6 10 0q2 3-2 5q6 3 1 7q-5 3-9-1" />
        </>
      ) : (
        <>
          <path class="gold" d="M62 82h164v16H62z" />
          <rect x="72" y="20" width="44" height="62" rx="6" />
          <path d="M86 62l8-24 8 24M83 62h22M94 38v-6" />
          <rect x="122" y="20" width="44" height="62" rx="6" />
          <path d="M144 40a11 11 0 100 22a11 11 0 000-22M144 30v3M144 69v3M128 51h-1M161 51h-1" />
          <g transform="rotate(24 216 82)">
            <rect x="172" y="20" width="44" height="62" rx="6" />
            <path d="M186 44q2-10 10-8q10 4 0 12q-3 2-3 8M193 66v1" />
          </g>
          <g transform="rotate(14 274 76)">
            <rect x="256" y="58" width="36" height="36" rx="8" />
            <path d="M266 68h.5M282 68h.5M274 76h.5M266 84h.5M282 84h.5" stroke-width="6" />
          </g>
          <path class="red" d="M32 70h10c0 12 8 18 8 28H24c0-10 8-16 8-28z" />
          <circle class="red" cx="37" cy="64" r="10" />
        </>
      )}
    </svg>
  );
}
