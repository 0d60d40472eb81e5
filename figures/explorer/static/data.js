// The page's data, and small helpers for its elements, sentences and lists.

if (IS_TOO_OLD) throw new Error("The browser is too old.");

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];

// Undoes `packed` of page.py: JSON, a zero byte, and then the arrays to which the JSON refers.
async function unpack(text) {
  const letters = atob(text);
  const packed = new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = await new Response(stream).arrayBuffer();
  const end = new Uint8Array(bytes).indexOf(0);
  const json = new TextDecoder().decode(bytes.slice(0, end));
  const arrayFor = ({ array, span }) => new window[array](bytes.slice(end + 1 + span[0], end + 1 + span[1]));
  return JSON.parse(json, (_, value) => (value?.array ? arrayFor(value) : value));
}

const DATA = await unpack(byId("data").textContent);

// Names only ever enter the page as text.
function element(parent, tag, words, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: words }, properties));
}

function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

// "a, b and c". Those past `most` are only counted.
function listed(words, most) {
  const shown = words.length > most ? [...words.slice(0, most), `${words.length - most} more`] : words;
  return new Intl.ListFormat("en-GB").format(shown);
}

function sentences(...some) {
  return some.filter(Boolean).join(" ");
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

// For each key, the items that have it among their `keysOf(item)`.
function indexed(items, keysOf) {
  const lists = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (!lists.has(key)) lists.set(key, []);
      lists.get(key).push(item);
    }
  }
  return lists;
}
