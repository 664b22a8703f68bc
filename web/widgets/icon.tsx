const PATHS = {
  first: "M4 3.5v9M12 3.5 7 8l5 4.5",
  previous: "M10.5 3.5 5.5 8l5 4.5",
  next: "M5.5 3.5l5 4.5-5 4.5",
  last: "M12 3.5v9M4 3.5 9 8l-5 4.5",
  chevron: "M6.5 4.5 10 8l-3.5 3.5",
  down: "M4.5 6.5 8 10l3.5-3.5",
  check: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8M12 4l-8 8",
  dash: "M4.5 8h7",
  plus: "M3.5 8h9M8 3.5v9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  download: "M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  upload: "M8 10.5v-8M4.5 6 8 2.5 11.5 6M3 13.5h10",
  sun: "M8 5.3a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  moon: "M13.3 9.5A5.6 5.6 0 0 1 6.5 2.7a5.6 5.6 0 1 0 6.8 6.8",
  keys: "M2 4h12v8H2zM5.5 9.7h5M4.7 6.7h.1M8 6.7h.1M11.3 6.7h.1",
  pin: "M6 2.5h4l-.5 4L12 9.5H4l2.5-3zM8 9.5v4",
  replay: "M3 8a5 5 0 1 0 1.6-3.7M3 2.5v3h3",
  alert: "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M8 5v3.5M8 11v.1",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  arrow: "M3 8h10M9.5 4.5 13 8l-3.5 3.5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick: () => void;
  disabled?: boolean;
}

export function IconButton({ icon, label, ...rest }: IconButtonProps) {
  return (
    <button class="quiet square" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
