/**
 * Lets importing/files.html take folders. An upload loses its files' paths, and those tell which patent an image or
 * PDF belongs to, so a folder travels as a tar archive. Nothing is read until it is sent.
 */
import { counted } from "../common/dom.js";

const BLOCK = 512;
const [files, folder, note] = ["files", "folder", "folder-note"].map((id) => document.getElementById(id));

/** @param {Blob} body @param {string} type "0" for a file, "L" for the next file's name */
function member(body, type) {
  const header = new Uint8Array(BLOCK);
  const write = (text, at) => header.set(new TextEncoder().encode(text), at);
  write("-", 0);
  write(body.size.toString(8).padStart(11, "0"), 124);
  write(`        ${type}`, 148);
  write("ustar  ", 257);
  write(`${header.reduce((sum, byte) => sum + byte).toString(8).padStart(6, "0")}\0`, 148);
  return [header, body, new Uint8Array(-body.size & (BLOCK - 1))];
}

/** @param {string} name @param {[string, File][]} contents by their paths within it */
function archive(name, contents) {
  const members = contents.flatMap(([path, file]) => [...member(new Blob([path, "\0"]), "L"), ...member(file, "0")]);
  return new File([...members, new Uint8Array(2 * BLOCK)], `${name}.tar`);
}

function choose(chosen, count) {
  const list = new DataTransfer();
  for (const file of chosen) list.items.add(file);
  files.files = list.files;
  note.textContent = `${counted(count, "file")}, sent with their folders`;
  files.dispatchEvent(new Event("input", { bubbles: true }));
}

const within = (path) => path.replace(/^\/?[^/]+\//, "");
const fileOf = (entry) => new Promise(entry.file.bind(entry));

/** @param {FileSystemEntry} entry @returns {Promise<[string, File][]>} */
async function contentsOf(entry) {
  if (entry.isFile) return [[within(entry.fullPath), await fileOf(entry)]];
  const [reader, children] = [entry.createReader(), []];
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length; ) children.push(...some);
  return (await Promise.all(children.map(contentsOf))).flat();
}

document.getElementById("choose-folder").addEventListener("click", () => folder.click());
folder.addEventListener("change", () => {
  const contents = [...folder.files].map((file) => [within(file.webkitRelativePath), file]);
  if (contents.length) choose([archive(folder.files[0].webkitRelativePath.split("/")[0], contents)], contents.length);
  folder.value = "";
});
files.addEventListener("change", () => note.replaceChildren());
files.addEventListener("drop", async (event) => {
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return;
  event.preventDefault();
  const contents = await Promise.all(entries.map(contentsOf));
  const chosen = entries.map((entry, index) => (entry.isFile ? contents[index][0][1] : archive(entry.name, contents[index])));
  choose(chosen, contents.flat().length);
});
