/**
 * An element. Strings among its children stay text; attributes that are false or null are left out.
 * @param {string} tag
 * @param {Record<string, any>} [attributes]
 * @param {...(Node | string | null | false)} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.filter((child) => child !== false && child != null));
  return node;
}

/** What the template wrote with the `page_data` filter. @param {string} id */
export const pageData = (id) => JSON.parse(document.getElementById(id).textContent);

let urls;

/** The URL of a page of this project, by its name: `pageUrl("item", 7)`. @param {string} name */
export function pageUrl(name, ...values) {
  urls ??= pageData("page-urls");
  return urls[name].replace(/{\w+}/g, () => encodeURIComponent(values.shift()));
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
