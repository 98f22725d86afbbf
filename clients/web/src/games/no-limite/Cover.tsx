export function Cover() {
  return (
    <svg class="cover cover-no-limite" viewBox="0 0 320 110" aria-hidden="true">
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
    </svg>
  );
}
