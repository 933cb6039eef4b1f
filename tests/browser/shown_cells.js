// What Chromium draws in each cell of each table, told from the boxes of its characters.
// Every cell begins with plain text, which gives its baseline.
() => {
  const ancestors = (element) => (element ? [element, ...ancestors(element.parentElement)] : []);

  function characters(cell) {
    const found = [];
    const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      const style = getComputedStyle(node.parentElement);
      const seen = node.parentElement.checkVisibility({ opacityProperty: true, visibilityProperty: true });
      const struck = ancestors(node.parentElement).some((e) =>
        getComputedStyle(e).textDecorationLine.includes("line-through"),
      );
      for (let at = 0; at < node.length; at++) {
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + 1);
        const box = range.getBoundingClientRect();
        const inked = seen && box.width > 0.5 && box.left >= 0 && style.color !== "rgba(0, 0, 0, 0)";
        if (inked && node.data[at].trim()) {
          const font = style.fontFamily.split(",")[0].replaceAll('"', "").toLowerCase();
          const baseline = box.bottom - 0.2 * box.height;
          found.push({ text: node.data[at], font, struck, baseline, left: box.left, right: box.right });
        }
      }
    }
    return found;
  }

  return [...document.querySelectorAll("table")].map((table) =>
    [...table.querySelectorAll("td, th")]
      .filter((cell) => cell.checkVisibility())
      .map((cell) => {
        const { left, top } = cell.getBoundingClientRect();
        return { left: Math.round(left), top: Math.round(top), characters: characters(cell) };
      }),
  );
}
