// Words that the reader selects, with a mouse, a finger or the keys, as spans in code points.

const SETTLE_MS = 300;
const LONGEST_NAME = 255; // anything longer is being copied, not asked about

// The span of `words`, less the white space at its ends, given all the text before it.
function spanOf(before, words) {
  const length = Array.from(words.trim()).length;
  if (!length || length > LONGEST_NAME) return null;
  const end = Array.from((before + words).trimEnd()).length;
  return [end - length, end];
}

export function spanInField({ value, selectionStart, selectionEnd }) {
  return spanOf(value.slice(0, selectionStart), value.slice(selectionStart, selectionEnd));
}

function spanInLinkedText() {
  const view = document.querySelector(".linked");
  const words = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  if (!words || !view?.contains(words.commonAncestorContainer)) return null;
  const before = new Range();
  before.setStart(view, 0);
  before.setEnd(words.startContainer, words.startOffset);
  return spanOf(before.toString(), words.toString());
}

// Call `choose` whenever a selection in the linked text has come to rest.
export function watchSelection(choose) {
  let timer, isDragging, hasChanged;
  const settle = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (isDragging || !hasChanged) return;
      hasChanged = false;
      const span = spanInLinkedText();
      if (span) choose(span);
    }, SETTLE_MS);
  };
  // The handles of a touch selection send no pointer events, so only this one tells of them.
  document.addEventListener("selectionchange", () => {
    hasChanged = true;
    settle();
  });
  document.addEventListener("pointerdown", (event) => {
    isDragging = event.pointerType === "mouse" && event.button === 0;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      isDragging = false;
      settle();
    });
  }
  document.addEventListener("keydown", extendFromMark);
}

// Text that cannot be edited has no caret, so Shift and an arrow select from the focused mark.
function extendFromMark(event) {
  const direction = { ArrowRight: "right", ArrowLeft: "left" }[event.key];
  if (!direction || !event.shiftKey || !event.target.matches("mark")) return;
  event.preventDefault();
  const selection = getSelection();
  if (selection.isCollapsed || !event.target.contains(selection.anchorNode)) {
    selection.collapse(event.target.firstChild, 0);
  }
  selection.modify("extend", direction, event.ctrlKey || event.altKey ? "word" : "character");
}
