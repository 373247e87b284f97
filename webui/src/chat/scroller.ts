import { signal } from "@preact/signals";

const nearEndPx = 32;

/**
 * Keeps a list at its end until the reader scrolls up, and then keeps what they are reading still, whatever is added,
 * removed or resized around it. Safari has no scroll anchoring of its own.
 */
export class Scroller {
  readonly atEnd = signal(true);

  private list: HTMLElement | null = null;
  private anchors: HTMLElement[] = [];
  private anchor: { element: HTMLElement; top: number } | null = null;
  private last = { scrollTop: 0, range: 0 };

  /** Returns the function that lets go of the list. */
  attach(list: HTMLElement, content: HTMLElement): () => void {
    this.list = list;
    const settle = () => this.settle();
    const observer = new ResizeObserver(settle);
    observer.observe(list);
    observer.observe(content);
    // Messages can take the place of a spacer without any change of size, and they make a better anchor.
    const findAnchors = () => {
      this.anchors = [...content.querySelectorAll<HTMLElement>("[data-anchor]")];
      settle();
    };
    findAnchors();
    const replacements = new MutationObserver(findAnchors);
    replacements.observe(content, { childList: true, subtree: true });
    list.addEventListener("scroll", settle, { passive: true });
    return () => {
      observer.disconnect();
      replacements.disconnect();
      list.removeEventListener("scroll", settle);
    };
  }

  toEnd(): void {
    if (this.list) this.list.scrollTop = this.list.scrollHeight;
    this.atEnd.value = true;
    this.settle();
  }

  private settle(): void {
    const { list, anchor, last } = this;
    if (!list) return;
    const range = list.scrollHeight - list.clientHeight;
    // A list that shrinks pulls its scroll position up. Only movement beyond that is the reader's.
    const scrolledUp = list.scrollTop < Math.min(last.scrollTop, range) - 0.5;

    if (this.atEnd.peek() && !scrolledUp) {
      if (range !== last.range) list.scrollTop = range;
    } else {
      const drift = anchor?.element.isConnected ? anchor.element.offsetTop - anchor.top : 0;
      if (drift) list.scrollTop += drift;
      this.atEnd.value = range - list.scrollTop < nearEndPx;
    }
    this.last = { scrollTop: list.scrollTop, range };
    this.anchor = firstVisible(list, this.anchors);
  }
}

/** This runs on every scroll event, so it searches by halves. */
function firstVisible({ scrollTop, clientHeight }: HTMLElement, anchors: HTMLElement[]) {
  let [low, high] = [0, anchors.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((anchors[middle]?.offsetTop ?? 0) > scrollTop) high = middle - 1;
    else low = middle;
  }
  const element = anchors[low];
  return element && element.offsetTop < scrollTop + clientHeight ? { element, top: element.offsetTop } : null;
}
