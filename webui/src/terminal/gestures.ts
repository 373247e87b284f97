// Turns the wheel and a dragging finger into whole lines. xterm.js 6.0 has no touch scrolling.

/** The share of its speed that a flick keeps each millisecond. */
const friction = 0.997;
const slowestFlick = 0.1;
const tapSlopPx = 8;

interface Target {
  lineHeight(): number;
  /** Negative is up. */
  scroll(lines: number): void;
}

export function watchScrolling(element: HTMLElement, target: Target, signal: AbortSignal): void {
  const options = { signal, capture: true, passive: false };
  let remainder = 0;
  let finger = { y: 0, time: 0, speed: 0, dragging: false };
  let coasting = 0;

  function move(pixels: number) {
    remainder += pixels / target.lineHeight();
    const lines = Math.trunc(remainder);
    remainder -= lines;
    if (lines) target.scroll(lines);
  }

  function coast(speed: number, since: number) {
    if (Math.abs(speed) < slowestFlick) return;
    coasting = requestAnimationFrame((now) => {
      const elapsed = Math.max(0, now - since);
      move(speed * elapsed);
      coast(speed * friction ** elapsed, now);
    });
  }
  const halt = () => cancelAnimationFrame(coasting);

  function onWheel(event: WheelEvent) {
    event.stopPropagation();
    // With Ctrl, it is a pinch on a trackpad.
    if (event.ctrlKey) return;
    event.preventDefault();
    move(event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * target.lineHeight());
  }

  // Pointer events, because a touch's own events stop when xterm.js redraws the row that it began on.
  function onPointerDown(event: PointerEvent) {
    if (event.pointerType === "mouse" || !event.isPrimary) return;
    element.setPointerCapture(event.pointerId);
    finger = { y: event.clientY, time: event.timeStamp, speed: 0, dragging: false };
  }

  function onPointerMove({ pointerId, clientY, timeStamp }: PointerEvent) {
    const distance = finger.y - clientY;
    if (!element.hasPointerCapture(pointerId) || (!finger.dragging && Math.abs(distance) < tapSlopPx)) return;
    const speed = (finger.speed + distance / Math.max(timeStamp - finger.time, 8)) / 2;
    finger = { y: clientY, time: timeStamp, speed, dragging: true };
    move(distance);
  }

  function onPointerUp({ pointerId, timeStamp }: PointerEvent) {
    if (element.hasPointerCapture(pointerId) && timeStamp - finger.time < 80) coast(finger.speed, timeStamp);
  }

  element.addEventListener("wheel", onWheel, options);
  element.addEventListener("pointerdown", onPointerDown, options);
  element.addEventListener("pointermove", onPointerMove, options);
  element.addEventListener("pointerup", onPointerUp, options);
  for (const name of ["pointerdown", "keydown"]) addEventListener(name, halt, options);
  signal.addEventListener("abort", halt);
}
