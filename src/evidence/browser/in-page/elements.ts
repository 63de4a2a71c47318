/** Finds every element of a page, also those in shadow trees that their owner has closed. */

const shadowRoots = new WeakMap<Element, ShadowRoot>();

/** It must run before the page's own scripts. */
export function trackShadowRoots(): void {
  const attach = Reflect.get(Element.prototype, 'attachShadow');
  Element.prototype.attachShadow = function (init) {
    const root = attach.call(this, init);
    shadowRoots.set(this, root);
    return root;
  };
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? shadowRoots.get(element);
}

export function allElements(root: ParentNode = document): Element[] {
  return [...root.querySelectorAll('*')].flatMap((element) => {
    const shadow = shadowOf(element);
    return shadow ? [element, ...allElements(shadow)] : element;
  });
}

export function allRoots(): (Document | ShadowRoot)[] {
  return [document, ...allElements().flatMap((element) => shadowOf(element) ?? [])];
}

export function isVisible(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width * height > 0 && element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
}
