const OUTLINES = {
  close: "M6 6l12 12M18 6L6 18",
  check: "M4 13l5 5L20 7",
  chat: "M4 5h16v11H11l-5 4v-4H4z",
  menu: "M4 6h16M4 12h16M4 18h16",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 010 10h-3",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  eraser: "M8 20l-5-5L14 4l7 7-9 9zM8 10l7 7M8 20h12",
  left: "M15 5l-7 7 7 7",
  right: "M9 5l7 7-7 7",
  up: "M5 15l7-7 7 7",
  send: "M4 12h15M13 5l7 7-7 7",
  crown: "M4 18h16l1-11-5 4-4-6-4 6-5-4z",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  list: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  screen: "M3 5h18v12H3zM8 21h8M12 17v4",
  link: "M10 14a4 4 0 006 0l3-3a4 4 0 00-6-6l-1 1M14 10a4 4 0 00-6 0l-3 3a4 4 0 006 6l1-1",
  sound: "M4 9h4l5-4v14l-5-4H4zM17 8a6 6 0 010 8",
  silent: "M4 9h4l5-4v14l-5-4H4zM17 9l5 6M22 9l-5 6",
  swap: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  more: "M5 12h.5M12 12h.5M19 12h.5",
  flag: "M6 21V4h13l-3 4.5 3 4.5H6",
  eye: "M3 12s3-6 9-6 9 6 9 6-3 6-9 6-9-6-9-6zM12 11a1 1 0 100 2 1 1 0 000-2",
  hidden: "M3 12s3-6 9-6 9 6 9 6-3 6-9 6-9-6-9-6zM4 20L20 4",
};

export type IconName = keyof typeof OUTLINES;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={OUTLINES[name]} />
    </svg>
  );
}

interface Props {
  icon: IconName;
  label: string;
  onClick: () => void;
  disabled?: boolean;
  pressed?: boolean;
  badge?: number;
}

export function IconButton({ icon, label, onClick, disabled, pressed, badge }: Props) {
  return (
    <button
      type="button"
      class="icon-button"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
      {badge ? <span class="badge">{badge}</span> : null}
    </button>
  );
}
