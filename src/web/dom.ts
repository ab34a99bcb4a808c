// Builds elements. Children that are strings become text, never markup.

type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;
export type Child = Node | string | false | undefined;

/** Sets attributes. A function under `onclick` listens for "click"; false and undefined remove the attribute. */
export function set<E extends Element>(element: E, attributes: Attributes): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(set(document.createElement(tag), attributes), ...children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

export function button(
  label: string,
  onclick: () => unknown,
  attributes: Attributes = {},
): HTMLButtonElement {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

/** Where a pointer is, in the coordinates of a drawing. */
export function pointIn(drawing: SVGSVGElement, event: MouseEvent): DOMPoint {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(drawing.getScreenCTM()!.inverse());
}

let ids = 0;
export function uniqueId(): string {
  return `id${++ids}`;
}

/** An element that shows an item, and can show it again after a change. */
export interface Part<Item> {
  element: HTMLElement;
  sync: (item: Item) => void;
}

/** Shows a changing list. The part of an item that stays is left in place, so that typing and focus are not disturbed. */
export function createList<Item>(
  idOf: (item: Item) => string,
  create: (item: Item) => Part<Item>,
): Part<Item[]> {
  const element = html("div");
  let parts = new Map<string, Part<Item>>();
  function sync(items: Item[]): void {
    const [before, ids] = [parts, items.map(idOf)];
    parts = new Map(ids.map((id, i) => [id, before.get(id) ?? create(items[i])]));
    for (const [id, part] of before) if (!parts.has(id)) part.element.remove();
    [...parts.values()].forEach((part, i) => {
      if (element.children[i] !== part.element)
        element.insertBefore(part.element, element.children[i] ?? null);
      part.sync(items[i]);
    });
  }
  return { element, sync };
}
