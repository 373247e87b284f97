/** Sizes the app to what the keyboard leaves. iOS shrinks only the visual viewport, which CSS can't see. */
export function followViewport(): void {
  const viewport = window.visualViewport;
  if (!viewport) return;
  const root = document.documentElement;

  const measure = () => {
    // Pinching also shrinks the visual viewport, and must not reflow the page.
    if (viewport.scale > 1.01) return;
    root.style.setProperty("--viewport-height", `${viewport.height}px`);
    root.style.setProperty("--viewport-top", `${viewport.offsetTop}px`);
    root.toggleAttribute("data-covered", root.clientHeight - viewport.height > 100);
    root.toggleAttribute("data-short", viewport.height < 520);
  };

  let again: number | undefined;
  const onChange = () => {
    measure();
    // offsetTop can still be 0 when the event fires.
    clearTimeout(again);
    again = window.setTimeout(measure, 120);
  };
  viewport.addEventListener("resize", onChange);
  viewport.addEventListener("scroll", onChange);
  measure();
}
