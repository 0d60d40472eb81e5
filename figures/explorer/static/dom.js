// The page's data, and small helpers for its elements, sentences and lists.

const byId = (id) => document.getElementById(id);

const DATA = JSON.parse(byId("data").textContent);

// Names only ever enter the page as text.
function element(parent, tag, words, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: words }, properties));
}

// Scrolls the side panel to an element whose top is not well inside it.
function bringInView(part) {
  const [own, panel] = [part, part.parentElement].map((one) => one.getBoundingClientRect());
  if (own.top < panel.top || own.top > panel.bottom - Math.min(own.height, 300)) part.scrollIntoView();
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// "a, b and c". Those past `most` are only counted.
function listed(words, most) {
  const shown = words.length > most ? [...words.slice(0, most), `${words.length - most} more`] : words;
  return new Intl.ListFormat("en-GB").format(shown);
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

function appendTo(lists, key, item) {
  if (lists.has(key)) lists.get(key).push(item);
  else lists.set(key, [item]);
}
