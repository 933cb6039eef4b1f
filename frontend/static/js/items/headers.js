/** Which rows and which column stay in view while a table scrolls. */

const MOST_PINNED = 12; // rows
const LOOKED_AT = 20; // rows, where the table doesn't mark its header
const MOST_GUESSED = 6;
const VALUE = /^[\s<>≤≥~±+\-−([]*\d[\d\s.,±%()[\]\-−–]*[a-z#*]?[\s)\].]*$/i;

const filled = (row) => row.filter((text) => text.trim());

function isData(row) {
  const texts = filled(row);
  return VALUE.test(texts[0]) || 2 * texts.filter((text) => VALUE.test(text)).length >= texts.length;
}

/** Folds mark no header. Theirs follows the title, and ends at an empty row or the first values. */
function guessed(rows) {
  const top = rows.slice(0, LOOKED_AT);
  const first = top.findIndex((row) => filled(row).length > 1);
  if (rows.length < LOOKED_AT || first < 0 || isData(top[first])) return [];
  const height = top.slice(first, first + MOST_GUESSED + 1).findIndex((row) => !filled(row).length || isData(row));
  let start = first;
  // A heading of several lines begins higher than its neighbours.
  while (start > 0 && first - start < 2 && filled(rows[start - 1]).length && !filled(rows[start - 1].slice(0, 2)).length) start--;
  return [{ start, end: first + Math.max(height, 1) }];
}

/** Each header's rows, in order. @returns {{start: number, end: number}[]} */
export function headersOf({ rows, header_rows = 0, later_headers = [] }) {
  const headers = header_rows ? [{ start: 0, end: Math.min(header_rows, MOST_PINNED, rows.length) }] : [];
  for (const row of later_headers.toSorted((a, b) => a - b)) {
    const last = headers.at(-1);
    if (!last || row > last.end) headers.push({ start: row, end: row + 1 });
    else if (row === last.end && row - last.start < MOST_PINNED) last.end++;
  }
  return headers.length ? headers : guessed(rows);
}

/** The column that names the rows. Printers often leave an empty one before it. */
export function stubOf({ rows, images = [], header_rows = 0 }) {
  const body = rows.slice(header_rows, header_rows + 2 * LOOKED_AT);
  const used = (column) => body.filter((row) => row[column].trim()).length > body.length / 10 || images.some((image) => image.column === column);
  return Math.max(rows[0].findIndex((_, column) => used(column)), 0);
}

/**
 * A header is pinned until the next one reaches the top. What would cover most of the view scrolls away.
 * @param {HTMLTableElement} table @param {HTMLElement[]} headers its row groups @param {HTMLElement} scroller
 */
export function pinWhileScrolling(table, headers, scroller) {
  const pin = () => {
    // A pinned header no longer says where it belongs, but the rows below it do.
    const reached = headers.findLastIndex((node) => node.nextSibling?.offsetTop - node.offsetHeight <= scroller.scrollTop + 1);
    const loose = headers.map((node, index) => index < reached || node.offsetHeight > 0.45 * scroller.clientHeight);
    const stubWidth = table.querySelector(".stub")?.offsetWidth ?? 0;
    const pinsStub = scroller.scrollLeft > 0 && stubWidth < 0.45 * scroller.clientWidth;
    headers.forEach((node, index) => node.classList.toggle("loose", loose[index]));
    table.classList.toggle("pins-stub", pinsStub);
    scroller.style.scrollPaddingLeft = pinsStub ? `${stubWidth + 20}px` : "";
  };
  scroller.addEventListener("scroll", pin, { passive: true });
}
