export function Cover() {
  return (
    <svg class="cover cover-pictomania" viewBox="0 0 320 110" aria-hidden="true">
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
    </svg>
  );
}
