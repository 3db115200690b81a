interface Props {
  links: { title: string; href: string }[];
  lead: string;
  none?: string;
}

/** What depends on a thing, as it is told before the thing is deleted. */
export function UsedBy({ links, lead, none }: Props) {
  if (links.length === 0) return none ? <p class="muted">{none}</p> : null;
  return (
    <p>
      {lead} {links.map(({ title, href }, index) => [index > 0 && ', ', <a href={href}>{title}</a>])}
    </p>
  );
}
